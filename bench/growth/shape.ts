import fs from 'node:fs';
import path from 'node:path';
import { BUNRAKU, measureWithHelpers, medianCost, stateFlags, type Cost } from '../support/processes.ts';
import type { WireCatalog } from '../support/site.ts';

export interface Shape {
  readonly name: string;
  readonly smaller: number;
  /** The median of `runs`. */
  cost(size: number, runs: number): Cost | Promise<Cost>;
}

export const lines = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

/** Of one after the other. */
export const together = (first: Cost, second: Cost): Cost => ({
  ms: first.ms + second.ms,
  cpuMs: first.cpuMs + second.cpuMs,
  peakMiB: Math.max(first.peakMiB, second.peakMiB),
});

/** Compiles an environment whose catalog must hold `notices` notify resources. Nothing is cached between runs. */
export function compileCost(
  runs: number,
  notices: number,
  files: Readonly<Record<string, string>>,
  more: readonly string[] = [],
): Cost {
  fs.rmSync('environments', { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    const file = path.join('environments/production', name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  fs.writeFileSync('facts.json', '{"kernel": "Linux"}');
  return medianCost(runs, () => {
    fs.rmSync('state', { recursive: true, force: true });
    const flags = ['--environmentpath', 'environments', '--facts', 'facts.json', ...stateFlags('state')];
    const cost = measureWithHelpers([...BUNRAKU, 'compile', 'node', ...flags, ...more]);
    const found = (JSON.parse(cost.output) as WireCatalog).resources.filter(({ type }) => type === 'Notify').length;
    if (found !== notices) throw new Error(`The catalog has ${found} notify resources instead of ${notices}`);
    return cost;
  });
}
