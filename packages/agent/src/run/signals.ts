import type { Log } from '@bunraku/values';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** While `work` runs, SIGINT and SIGTERM abort its signal and do not end the process. */
export async function withStopSignals<T>(log: Log, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const stop = (name: NodeJS.Signals): void => {
    log({ level: 'notice', message: `Caught ${name}; stopping after the current resource` });
    controller.abort();
  };
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
  }
}
