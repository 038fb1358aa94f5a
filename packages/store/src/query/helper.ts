import { fork, type ChildProcess } from 'node:child_process';
import os from 'node:os';
import { DiagnosticError } from '@bunraku/values';
import { StoreFailure } from '../database/failure.ts';
import { tooSlow } from './dialects/too-slow.ts';
import type { Order, Piece, Reply } from './messages.ts';

/** After this long, a query gives way to compiles. */
const BRISK_MS = 1000;

/** One process that answers queries. */
export class Helper {
  /** False once it has ended, or has lost its priority, which it cannot regain. */
  fit = true;
  private readonly child: ChildProcess;
  private readonly started: Promise<void>;
  private settle: ((outcome: Reply | Error) => void) | undefined;
  private readonly kill = (): void => void this.child.kill('SIGKILL');

  constructor() {
    this.child = fork(new URL('./query-process.js', import.meta.url), {
      execArgv: ['--max-semi-space-size=4'],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    // While there is a query, its timer keeps this process alive.
    this.child.unref();
    this.child.channel?.unref();
    this.started = new Promise((resolve) => {
      this.child.on('message', (reply: Reply | 'started') => (reply === 'started' ? resolve() : this.settle?.(reply)));
    });
    this.child.on('error', (error) => this.stop(new StoreFailure(error)));
    this.child.on('exit', (code, signal) =>
      this.stop(new StoreFailure(`the query's process ended (${signal ?? code})`)),
    );
    process.on('exit', this.kill);
  }

  async ask(order: Order, seconds: number): Promise<Piece> {
    const timers = [setTimeout(() => this.stop(tooSlow(seconds)), seconds * 1000)];
    const answered = new Promise<Reply | Error>((resolve) => {
      this.settle = resolve;
      this.child.send(order);
    });
    // Were its start counted, on a busy machine every process would be retired at its first query.
    await Promise.race([this.started, answered]);
    timers.push(setTimeout(() => this.demote(), BRISK_MS));
    const outcome = await answered;
    timers.forEach(clearTimeout);
    if (outcome instanceof Error) throw outcome;
    if ('failure' in outcome) throw new DiagnosticError(outcome.failure);
    return outcome;
  }

  stop(reason: Error = new StoreFailure('it was closed')): void {
    this.fit = false;
    this.kill();
    process.off('exit', this.kill);
    this.settle?.(reason);
  }

  private demote(): void {
    this.fit = false;
    try {
      os.setPriority(this.child.pid!, os.constants.priority.PRIORITY_LOW);
    } catch {
      // It has just ended.
    }
  }
}
