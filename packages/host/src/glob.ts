/** File patterns as Ruby's `Dir.glob` reads them, in its order, which decides which file wins. */
import type { FileCache } from './file-cache.ts';
import { nameMatcher } from './name-pattern.ts';

/** Alternatives stay in the order written. */
function expandBraces(pattern: string): string[] {
  let depth = 0;
  const cuts: number[] = [];
  for (const { 0: token, index } of pattern.matchAll(/\\.|[{,}]/g)) {
    if ((token === '{' && depth++ === 0) || (token === ',' && depth === 1)) cuts.push(index);
    if (token !== '}' || depth === 0 || --depth > 0) continue;
    const [before, after] = [pattern.slice(0, cuts[0]), pattern.slice(index + 1)];
    return cuts.flatMap((cut, at) => expandBraces(before + pattern.slice(cut + 1, cuts[at + 1] ?? index) + after));
  }
  return [pattern];
}

/** Cuts at the slashes that are not between braces. */
function segmentsOf(pattern: string): string[] {
  const segments = [''];
  let depth = 0;
  for (const [token] of pattern.matchAll(/\\?./gs)) {
    if (token === '{') depth++;
    else if (token === '}' && depth > 0) depth--;
    segments.push(token === '/' && depth === 0 ? '' : segments.pop()! + token);
  }
  return segments.filter(Boolean);
}

function walk(files: FileCache, at: string, segments: readonly string[], isDeep: boolean): string[] {
  const [first, second] = segments;
  if (first === undefined) return files.fingerprint(at) === undefined ? [] : [at];
  const recurs = first === '**' && second !== undefined;
  const segment = recurs ? second : first;
  const rest = segments.slice(recurs ? 2 : 1);
  const choices = expandBraces(segment);
  if (recurs && segment === '**') return walk(files, at, segments.slice(1), isDeep);
  // From `**` on, alternatives within a name come in the folder's order and not their own.
  if (choices[0] !== segment && (!(isDeep || recurs) || (segment.includes('/') && rest.length > 0))) {
    return expandBraces(segments.join('/')).flatMap((plain) => walk(files, at, segmentsOf(plain), isDeep));
  }
  if (!/[*?[{]/.test(first)) return walk(files, `${at}/${first.replaceAll(/\\(.)/g, '$1')}`, rest, isDeep);
  const matches = nameMatcher(choices);
  const entries = files.list(at || '/');
  return entries.flatMap((entry) => {
    const inside = `${at}/${entry.name}`;
    const here = matches(entry.name) ? walk(files, inside, rest, isDeep || recurs) : [];
    // `**` enters neither hidden folders nor links, so it cannot loop.
    const descends = recurs && entry.isDirectory && !entry.name.startsWith('.');
    return descends ? [...here, ...walk(files, inside, segments, true)] : here;
  });
}

/** The files and folders that match an absolute pattern. */
export const glob = (files: FileCache, pattern: string): string[] => walk(files, '', segmentsOf(pattern), false);
