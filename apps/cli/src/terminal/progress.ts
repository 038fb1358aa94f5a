import type { Progress, UpgradeWatcher } from '@bunraku/store';
import type { Log } from '@bunraku/values';

const BAR_WIDTH = 30;
const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 100;
const LOG_EVERY_MS = 5000;

const hasTerminal = (): boolean => process.stderr.isTTY && process.env.TERM !== 'dumb';

/** Takes the bar away before its work is done. */
export function clearProgress(): void {
  if (hasTerminal()) process.stderr.write(CLEAR_LINE);
}

/** A bar on standard error if that is a terminal, which goes when all is done. Otherwise a line in `log` now and then. */
export function progressOf(log?: Log, asBar = hasTerminal()): Progress {
  let shownAt = asBar ? -Infinity : performance.now();
  return (what, done, total) => {
    if (done >= total) return asBar ? clearProgress() : undefined;
    if (performance.now() - shownAt < (asBar ? REDRAW_MS : LOG_EVERY_MS)) return;
    shownAt = performance.now();
    const bar = '#'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '-');
    if (asBar) process.stderr.write(`${CLEAR_LINE}[${bar}] ${done}/${total} ${what}`);
    else log?.({ level: 'notice', message: `${done}/${total} ${what}` });
  };
}

export function upgradeWatcher(log: Log, asBar?: boolean): UpgradeWatcher {
  const progress = progressOf(log, asBar);
  return {
    progress(what, done, total) {
      if (done === 0) log({ level: 'notice', message: `Upgrading the store's ${what} (${total})` });
      progress(`${what} upgraded`, done, total);
    },
    warn: (message) => log({ level: 'warning', message }),
  };
}
