/** The rows of an answer as a table or as CSV. */
import type { Answer } from '@bunraku/store';
import { csvLine, Hash, parseJson, Source, toJson, type Value } from '@bunraku/values';
import { counted, table } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';

const MAX_CELL_LENGTH = 80;

/** An answer of bare names has no labels. */
const labelsOf = ({ labels = ['name'] }: Answer): readonly string[] => labels;

async function* rowsOf(answer: Answer): AsyncGenerator<Value[]> {
  const input = typeof answer.json === 'string' ? [answer.json] : answer.json;
  // A piece of the stream may end anywhere, and only a line feed ends a row.
  let rest = '';
  const cellsOf = (json: string): Value[] => {
    const row = parseJson(new Source(undefined, json.replace(/^\[/, '').slice(0, -1)));
    return row instanceof Hash ? labelsOf(answer).map((label) => row.get(label) ?? null) : [row];
  };
  for await (const piece of input) {
    const lines = (rest + (piece as string)).split('\n');
    rest = lines.pop()!;
    for (const line of lines) yield cellsOf(line);
  }
  if (rest !== '[]') yield cellsOf(rest);
}

const textOf = (value: Value): string => (typeof value === 'string' ? value : toJson(value));

function tableCell(value: Value): string {
  const text = value === null ? '-' : textOf(value);
  const characters = Array.from(visible(text.slice(0, 2 * MAX_CELL_LENGTH + 2)).replaceAll('\t', '\\t'));
  return characters.length > MAX_CELL_LENGTH
    ? `${characters.slice(0, MAX_CELL_LENGTH - 1).join('')}…`
    : characters.join('');
}

export async function* asTable(answer: Answer): AsyncGenerator<string> {
  const rows: string[][] = [];
  for await (const cells of rowsOf(answer)) rows.push(cells.map(tableCell));
  if (rows.length > 0) yield `${table([labelsOf(answer).map(tableCell), ...rows])}\n`;
  yield `${counted(rows.length, 'row')}\n`;
}

export async function* asCsv(answer: Answer): AsyncGenerator<string> {
  yield csvLine(labelsOf(answer));
  for await (const cells of rowsOf(answer)) yield csvLine(cells);
}

export async function* asJson({ json }: Answer): AsyncGenerator<string> {
  yield* typeof json === 'string' ? [json] : (json as AsyncIterable<string>);
  yield '\n';
}
