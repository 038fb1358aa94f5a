/** What ten times as much of one thing costs, in whole processes, less the cost of a process that does next to nothing. */
import { figure, printMachine, printTable, progress } from '../support/markdown.ts';
import { chosen, type Options } from '../support/options.ts';
import type { Cost } from '../support/processes.ts';
import { CODE_SHAPES } from './code.ts';
import { QUERIES } from './queries.ts';
import { RUN_SHAPES } from './runs.ts';
import type { Shape } from './shape.ts';
import { TEMPLATE_SHAPES } from './templates.ts';

const MAX_GROWTH = 12;

const SHAPES: Readonly<Record<string, Shape>> = { ...CODE_SHAPES, ...TEMPLATE_SHAPES, ...RUN_SHAPES, queries: QUERIES };

async function rowOf(shape: Shape, runs: number): Promise<string[]> {
  const { name, smaller } = shape;
  const base = await shape.cost(2, runs);
  const small = await shape.cost(smaller, runs);
  const large = await shape.cost(10 * smaller, runs);
  const ratio = (part: keyof Cost): number => (large[part] - base[part]) / (small[part] - base[part]);
  const cells = (part: keyof Cost, unit: string): string[] => [
    `${[base, small, large].map((cost) => figure(cost[part])).join(' → ')} ${unit}`,
    `${figure(ratio(part))}×`,
  ];
  const met = [ratio('cpuMs'), ratio('peakMiB')].every((times) => times > 0 && times <= MAX_GROWTH);
  const sizes = `2 → ${figure(smaller)} → ${figure(10 * smaller)}`;
  return [name, sizes, ...cells('cpuMs', 'ms'), ...cells('peakMiB', 'MiB'), met ? 'yes' : '**no**'];
}

export async function growth(options: Options): Promise<boolean> {
  printMachine();
  const rows: string[][] = [];
  for (const [key, shape] of chosen(SHAPES, options)) {
    progress(`measuring: ${key}`);
    rows.push(await rowOf(shape, options.rounds));
  }
  printTable(['What grows', 'Sizes', 'CPU time', 'Growth', 'Peak memory', 'Growth', `Within ${MAX_GROWTH}×`], rows);
  return rows.every((row) => row.at(-1) === 'yes');
}
