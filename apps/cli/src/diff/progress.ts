const BAR_WIDTH = 30;
const CLEAR_LINE = '\r\x1b[K';

const isShown = (): boolean => process.stderr.isTTY && process.env.TERM !== 'dumb';

/** A bar on standard error, if that is a terminal. */
export function showProgress(done: number, total: number): void {
  const bar = '#'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '-');
  if (isShown()) process.stderr.write(`${CLEAR_LINE}[${bar}] ${done}/${total} nodes`);
}

export function clearProgress(): void {
  if (isShown()) process.stderr.write(CLEAR_LINE);
}
