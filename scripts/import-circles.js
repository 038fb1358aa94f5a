// Finds circles of imports between the folders of a package.
import path from 'node:path';

/** The two entries of the nearest common folder that hold `from` and `to`. A folder's name ends in a slash. */
function siblings(from, to) {
  const [left, right] = [from.split('/'), to.split('/')];
  const depth = left.findIndex((name, index) => name !== right[index]);
  return [left, right].map((names) => names.slice(0, depth + 1).join('/') + (depth + 1 < names.length ? '/' : ''));
}

/** The imports along a shortest way from `start` back to it; undefined when there is none. */
function wayBack(graph, start) {
  const ways = new Map([[start, []]]);
  for (const [at, way] of ways) {
    for (const [next, step] of graph.get(at) ?? []) {
      if (next === start) return [...way, step];
      if (!ways.has(next)) ways.set(next, [...way, step]);
    }
  }
  return undefined;
}

/**
 * Each circle that passes through a folder, as the imports (`{ file, specifier }`) that close it. At every depth a
 * folder counts as one thing beside its sibling files and folders. Files of one folder may import each other.
 */
export function importCircles(imports) {
  const graph = new Map();
  for (const step of imports) {
    const target = path.join(path.dirname(step.file), step.specifier);
    if (target === step.file) continue;
    const [from, to] = siblings(step.file, target);
    if (!graph.has(from)) graph.set(from, new Map());
    if (!graph.get(from).has(to)) graph.get(from).set(to, step);
  }
  const circles = [...graph.keys()].filter((entry) => entry.endsWith('/')).map((folder) => wayBack(graph, folder));
  const key = (circle) => String(circle.map(({ file, specifier }) => `${file} ${specifier}`).sort());
  return [...new Map(circles.filter(Boolean).map((circle) => [key(circle), circle])).values()];
}
