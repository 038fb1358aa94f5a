import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Inspector } from '@bunraku/console';
import { problem, unsettle, type Settled } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

export interface Inspection {
  readonly assignments: Settings['assignments'];
  readonly environment: string | null;
  readonly question: { readonly report: string } | { readonly node: string; readonly resource: string };
}

async function inspect<Result>(inspection: Inspection, settings: Settings): Promise<Result> {
  // Its copy of `vardir` goes here, and is removed however the process ends.
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'bunraku-console-'));
  try {
    const child = fork(new URL('./inspect-process.js', import.meta.url), {
      env: { ...process.env, TMPDIR: folder },
      execArgv: [`--max-old-space-size=${settings.get('compile_memory')}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: settings.get('compile_timeout') * 1000,
    });
    let outcome: Settled<Result> | undefined;
    child.once('message', (message) => (outcome = message as Settled<Result>));
    child.send(inspection);
    await once(child, 'close');
    if (outcome) return unsettle(outcome);
    throw problem('inspection-ended', 'The compile went past compile_timeout or compile_memory, or was killed');
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/** Compiles for the console, one at a time and each in a process of its own, so that agents never wait for it. */
export function createInspector(settings: Settings): Inspector {
  let last: Promise<unknown> = Promise.resolve();
  function ask<Result>(question: Inspection['question'], environment: string | null): Promise<Result> {
    const next = last.then(() =>
      inspect<Result>({ assignments: settings.assignments, environment, question }, settings),
    );
    last = next.catch(() => {});
    return next;
  }
  return {
    explain: (node, resource, environment) => ask({ node, resource }, environment),
    openReport: (report, environment) => ask({ report }, environment),
  };
}
