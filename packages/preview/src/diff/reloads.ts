const FIRST_PATIENCE = 2;
/** Loading the code again costs about as much as this many compiles. */
const COST_IN_COMPILES = 8;

/**
 * A warm compiler answers for all the code that it has loaded, so one node that uses a changed class keeps every later
 * one from being skipped. This says when to load the code afresh: after some nodes in a row that turned out unchanged,
 * and after twice as many each time that it did not pay.
 */
export class Reloads {
  private patience = FIRST_PATIENCE;
  private needless = 0;
  private skipped = 0;

  /** `needless` if the older side was compiled for a changed file, and gave the same. */
  note(outcome: 'skipped' | 'needless' | 'compiled'): void {
    this.needless = outcome === 'needless' ? this.needless + 1 : 0;
    if (outcome === 'skipped' && ++this.skipped === COST_IN_COMPILES) this.patience = FIRST_PATIENCE;
  }

  /** Whether the next compile should start afresh. */
  take(): boolean {
    if (this.needless < this.patience) return false;
    this.patience *= 2;
    this.needless = this.skipped = 0;
    return true;
  }
}
