import { spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Rollout } from '@bunraku/store';

const LIMIT_SECONDS = 600;
const KEPT_OUTPUT = 1000;

export interface CheckResult {
  /** In words that follow "the check". */
  readonly failure: string | undefined;
}

/** One run of `--check`. It is given the stage's nodes on its standard input, one to a line. */
export class Check {
  result: CheckResult | undefined;
  private readonly pid: number | undefined;
  private hasStopped = false;

  constructor({ rules, environment, stage, to }: Rollout, nodes: readonly string[]) {
    const { command, folder } = rules.check!;
    const child = spawn('/bin/sh', ['-c', command], {
      // The command may have been given on another machine.
      cwd: fs.existsSync(folder) ? folder : '/',
      env: { ...process.env, BUNRAKU_ENVIRONMENT: environment, BUNRAKU_STAGE: String(stage), BUNRAKU_CODE_ID: to },
      detached: true,
    });
    this.pid = child.pid;
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
    }
    const end = (failure: string | undefined): void => {
      clearTimeout(timer);
      this.result ??= { failure: failure && [failure, output.trim()].filter(Boolean).join(': ') };
      this.stop();
    };
    const timer = setTimeout(() => end(`did not end in ${LIMIT_SECONDS} seconds`), LIMIT_SECONDS * 1000).unref();
    child.on('error', (error) => end(`could not start (${error.message})`));
    // What it has left behind would keep its output open.
    child.on('exit', () => this.stop());
    child.on('close', (status, signal) => end(status === 0 ? undefined : `ended with ${status ?? signal}`));
    child.stdin.on('error', () => {}).end(nodes.map((node) => `${node}\n`).join(''));
  }

  /** Ends it with all that it started. */
  stop(): void {
    try {
      if (this.pid !== undefined && !this.hasStopped) process.kill(-this.pid, 'SIGKILL');
    } catch {
      // Nothing of it is left.
    }
    this.hasStopped = true;
  }
}
