/** The two standard streams, made safe to write to when nobody reads them any more. */
import { styleText } from 'node:util';
import type { Settings } from '../settings/settings.ts';

/** Writes a command's result, ending it with a newline if it has none. */
export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

/** Colours text for a stream, or leaves it plain: in a pipe, under `--color=false` and with NO_COLOR. */
export function painter(settings: Settings, stream: NodeJS.WriteStream = process.stdout): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  if (!coloured || settings.get('color') === 'false') return (_style, text) => text;
  return (style, text) => styleText(style, text, { validateStream: false });
}

export const TEXT_WIDTH = 100;

export const wrap = (text: string, width = TEXT_WIDTH): string[] =>
  text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];

/** Rows as aligned columns. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const align = (row: readonly string[]): string => row.map((cell, column) => cell.padEnd(widths[column]!)).join('  ');
  return rows.map((row) => align(row).trimEnd()).join('\n');
}

/**
 * A reader that has gone away must not stop a run half-way, so write errors only silence their stream.
 * The returned function waits until all is written, and gives the error if a result was lost for another reason.
 */
export function guardOutput(): () => Promise<Error | undefined> {
  let lost: Error | undefined;
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') lost ??= error;
  });
  const flush = (stream: NodeJS.WriteStream): Promise<unknown> =>
    new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
  return async () => {
    await Promise.all([flush(process.stdout), flush(process.stderr)]);
    return lost;
  };
}

export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
