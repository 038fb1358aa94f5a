const BAR_WIDTH = 30;
const CLEAR_LINE = '\r\x1b[K';

/** A bar on standard error, if that is a terminal. */
export class Progress {
  private done = 0;
  private readonly isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';

  constructor(private readonly total: number) {
    this.draw();
  }

  advance(): void {
    this.done++;
    this.draw();
  }

  clear(): void {
    if (this.isShown) process.stderr.write(CLEAR_LINE);
  }

  private draw(): void {
    const bar = '#'.repeat(Math.floor((BAR_WIDTH * this.done) / this.total)).padEnd(BAR_WIDTH, '-');
    if (this.isShown) process.stderr.write(`${CLEAR_LINE}[${bar}] ${this.done}/${this.total} nodes`);
  }
}
