/** What ten times as much of one thing costs, in whole processes, less the cost of a process that does next to nothing. */
import fs from 'node:fs';
import path from 'node:path';
import { managedFiles } from './support/managed-files.ts';
import { figure, printMachine, printTable, progress } from './support/markdown.ts';
import { chosen, type Options } from './support/options.ts';
import { BUNRAKU, measure, medianCost, stateFlags, type Cost } from './support/processes.ts';
import type { WireCatalog } from './support/site.ts';

const MAX_GROWTH = 12;
const RUNS = 3;

interface Dimension {
  readonly name: string;
  readonly smaller: number;
  cost(size: number): Cost;
}

const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

/** Compiles an environment whose catalog must hold `notices` notify resources. Nothing is cached between runs. */
function compileCost(notices: number, files: Readonly<Record<string, string>>): Cost {
  fs.rmSync('environments', { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    const file = path.join('environments/production', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  fs.writeFileSync('facts.json', '{"kernel": "Linux"}');
  return medianCost(RUNS, () => {
    fs.rmSync('state', { recursive: true, force: true });
    const flags = ['--environmentpath', 'environments', '--facts', 'facts.json', ...stateFlags('state')];
    const cost = measure([...BUNRAKU, 'compile', 'node', ...flags]);
    const found = (JSON.parse(cost.output) as WireCatalog).resources.filter(({ type }) => type === 'Notify').length;
    if (found !== notices) throw new Error(`The catalog has ${found} notify resources instead of ${notices}`);
    return cost;
  });
}

const resources = (size: number): Cost =>
  compileCost(size / 2, {
    'manifests/site.pp': `define item(Integer $index) { notify { $title: message => "item \${index}" } }
      ${lines(size / 2, (i) => `item { 'i${i}': index => ${i}${i > 0 ? `, require => Item['i${i - 1}']` : ''} }`)}`,
  });

const classes = (size: number): Cost =>
  compileCost(size, {
    'manifests/site.pp': lines(size, (i) => `include many::c${i}`),
    ...Object.fromEntries(
      Array.from({ length: size }, (_, i) => [
        `modules/many/manifests/c${i}.pp`,
        `class many::c${i}(Integer $port = ${i}) { ${i > 0 ? 'require many::c0' : ''} notify { "c\${port}": } }`,
      ]),
    ),
  });

/** Each collector finds its own three of all the virtual resources, by tag, title or attribute. */
function collectors(size: number): Cost {
  const declared = (i: number): string => `@notify { 'a${i}': tag => 't${i}'; 'b${i}': ; 'c${i}': message => 'm${i}' }`;
  const collector = (i: number): string =>
    `Notify <| tag == 't${i}' or title == 'b${i}' or message == 'm${i}' |> { withpath => true }`;
  return compileCost(3 * size, { 'manifests/site.pp': lines(size, declared) + lines(size, collector) });
}

const keys = (size: number): Cost =>
  compileCost(1, {
    'hiera.yaml': 'version: 5\nhierarchy: [{ name: all, paths: ["%{facts.kernel}.yaml", common.yaml] }]',
    'data/Linux.yaml': lines(size, (i) => `key${i}: { kernel: "%{facts.kernel}" }`),
    'data/common.yaml': `lookup_options:\n${lines(size, (i) => `  key${i}: { merge: deep }`)}${lines(size, (i) => `key${i}: { number: ${i} }`)}`,
    'manifests/site.pp': `$sizes = Integer[0, ${size - 1}].map |$i| { lookup("key\${i}").size }
      if $sizes.unique == [2] { notify { 'merged': } }`,
  });

/** A run that writes every file, then one that finds nothing to do. */
function files(size: number): Cost {
  return medianCost(RUNS, () => {
    fs.rmSync('state', { recursive: true, force: true });
    const managed = managedFiles('files', size);
    const command = [...BUNRAKU, 'apply', managed.manifest, '--detailed-exitcodes', ...stateFlags('state')];
    const [first, second] = [measure(command, 2), measure(command, 0)];
    managed.verify();
    return {
      ms: first.ms + second.ms,
      cpuMs: first.cpuMs + second.cpuMs,
      peakMiB: Math.max(first.peakMiB, second.peakMiB),
    };
  });
}

const DIMENSIONS: Readonly<Record<string, Dimension>> = {
  resources: { name: 'Resources', smaller: 5000, cost: resources },
  classes: { name: 'Classes', smaller: 1000, cost: classes },
  collectors: { name: 'Collectors', smaller: 1000, cost: collectors },
  keys: { name: 'Hiera keys', smaller: 5000, cost: keys },
  files: { name: 'Managed files', smaller: 2000, cost: files },
};

export function growth(options: Options): boolean {
  printMachine();
  const rows = chosen(DIMENSIONS, options).map(([key, dimension]) => {
    progress(`measuring: ${key}`);
    const { name, smaller } = dimension;
    const [base, small, large] = [2, smaller, 10 * smaller].map((size) => dimension.cost(size)) as [Cost, Cost, Cost];
    const ratio = (part: keyof Cost): number => (large[part] - base[part]) / (small[part] - base[part]);
    const cells = (part: keyof Cost, unit: string): string[] => [
      `${[base, small, large].map((cost) => figure(cost[part])).join(' → ')} ${unit}`,
      `${figure(ratio(part))}×`,
    ];
    const met = [ratio('cpuMs'), ratio('peakMiB')].every((times) => times > 0 && times <= MAX_GROWTH);
    const sizes = `2 → ${figure(smaller)} → ${figure(10 * smaller)}`;
    return [name, sizes, ...cells('cpuMs', 'ms'), ...cells('peakMiB', 'MiB'), met ? 'yes' : '**no**'];
  });
  printTable(['What grows', 'Sizes', 'CPU time', 'Growth', 'Peak memory', 'Growth', `Within ${MAX_GROWTH}×`], rows);
  return rows.every((row) => row.at(-1) === 'yes');
}
