import os from 'node:os';

export const progress = (message: string): void => console.error(`[${Math.round(process.uptime())} s] ${message}`);

/** Three significant digits, or the whole number. */
export const figure = (value: number): string =>
  value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export function printTable(heading: readonly string[], rows: readonly (readonly string[])[]): void {
  const lines = [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`${lines.join('\n')}\n`);
}

export function printMachine(): void {
  const cores = `${os.availableParallelism()} cores (${os.cpus()[0]?.model})`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GiB of memory`;
  const load = `The load average at the start was ${os.loadavg()[0]!.toFixed(1)}.`;
  console.log(`Measured on ${cores} with ${memory}, and Node ${process.versions.node}. ${load}\n`);
}
