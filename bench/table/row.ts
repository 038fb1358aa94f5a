import { figure, printTable } from '../support/markdown.ts';

/** One comparison. The bar and the goal are how many times better than the peer bunraku has to be. */
export interface Row {
  readonly work: string;
  readonly unit: 'a second' | 'ms' | 'MiB' | 'KiB';
  readonly ours: number;
  readonly theirs: number | undefined;
  readonly bar?: number;
  readonly goal?: number;
  /** For a row with no peer: the bar and the goal as amounts. */
  readonly most?: { readonly bar: number; readonly goal: number };
}

function advantage({ unit, ours, theirs }: Row): number | undefined {
  if (theirs === undefined) return undefined;
  return unit === 'a second' ? ours / theirs : theirs / ours;
}

function verdict(row: Row): string {
  if (row.most) return row.ours > row.most.bar ? '**missed**' : row.ours > row.most.goal ? 'bar' : 'goal';
  const times = advantage(row);
  if (times === undefined || row.bar === undefined) return '';
  return times < row.bar ? '**missed**' : times < (row.goal ?? Infinity) ? 'bar' : 'goal';
}

/** Says whether every row met its bar. */
export function printRows(rows: readonly Row[]): boolean {
  const cells = (row: Row): string[] => {
    const amount = (value: number | undefined): string => (value === undefined ? '' : `${figure(value)} ${row.unit}`);
    const ratio = (times: number | undefined): string =>
      times === undefined ? '' : row.unit === 'MiB' ? `1/${figure(times)}` : `${figure(times)}×`;
    const ratios = row.most
      ? [undefined, row.most.bar, row.most.goal].map(amount)
      : [advantage(row), row.bar, row.goal].map(ratio);
    return [row.work, amount(row.theirs), amount(row.ours), ...ratios, verdict(row)];
  };
  printTable(['Work', 'Peer', 'bunraku', 'Ratio', 'Bar', 'Goal', 'Meets'], rows.map(cells));
  return !rows.some((row) => verdict(row).includes('missed'));
}
