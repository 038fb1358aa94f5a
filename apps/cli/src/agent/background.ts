import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { ServiceSettings } from '@bunraku/agent/client';
import type { Settings } from '../settings/settings.ts';
import { standbySettings } from './agent-settings.ts';

/** This command line again. The flags that are added win, since they come last. */
const wordsWith = (...flags: string[]): string[] => [
  ...process.argv.slice(2).filter((word) => word !== '--'),
  ...flags,
];

/** Tells a parent in `goToBackground` that it may exit. */
export function reportStarted(): void {
  process.send?.('started', () => process.disconnect());
}

/** Gives 0 once the agent has started there, and otherwise the status with which it failed. */
export async function goToBackground(settings: Settings): Promise<number> {
  const logFlags = settings.get('logdest') === 'console' ? ['--logdest', 'agent.log'] : [];
  const child = fork(process.argv[1]!, wordsWith('--no-daemonize', ...logFlags), {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  child.stderr!.pipe(process.stderr);
  return Promise.race([once(child, 'message').then(() => 0), once(child, 'close').then(() => child.exitCode ?? 1)]);
}

export const serviceSettings = (settings: Settings): ServiceSettings => ({
  pidfile: settings.get('pidfile'),
  intervalSeconds: settings.get('runinterval'),
  splaySeconds: settings.get('splay') ? settings.get('splaylimit') : 0,
  command: [
    process.execPath,
    ...process.execArgv,
    process.argv[1]!,
    ...wordsWith('--onetime', '--no-splay', '--waitforcert', settings.text('waitforcert')),
  ],
  standby: standbySettings(settings),
  onStarted: reportStarted,
});
