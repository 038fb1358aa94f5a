/** A `ruby` child and blocking pipes to it, carrying frames: a 32-bit length, then that many bytes. */
import { spawn, type ChildProcess } from 'node:child_process';
import { channel } from 'node:diagnostics_channel';
import { once } from 'node:events';
import fs from 'node:fs';
import { openPipes } from './pipes.ts';

const BUFFER_BYTES = 2 ** 16;

const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export class Connection {
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private start = 0;
  private end = 0;
  private closed = false;

  private constructor(
    readonly program: string,
    private readonly child: ChildProcess,
    private readonly input: number,
    private readonly output: number,
  ) {}

  /** The child reads descriptor 3 and writes descriptor 4. Undefined when the program cannot be run. */
  static open(program: string, args: readonly string[], env: NodeJS.ProcessEnv, stdout: 1 | 2): Connection | undefined {
    const [toChild, fromChild] = openPipes();
    // Its own process group lets one signal end it together with whatever it started.
    const stdio = ['ignore' as const, stdout, 2, toChild.reader, fromChild.writer];
    const child = spawn(program, args, { stdio, detached: true, env });
    for (const descriptor of [toChild.reader, fromChild.writer]) fs.closeSync(descriptor);
    // Both failures are seen synchronously: no pid here, or the end of the stream in `read`.
    child.on('error', () => {});
    if (child.pid === undefined) {
      for (const descriptor of [toChild.writer, fromChild.reader]) fs.closeSync(descriptor);
      return undefined;
    }
    // A thread that is blocked in `read` cannot be interrupted, so whoever ends the thread must end the child.
    channel('bunraku:ruby:start').publish({ pid: child.pid });
    child.unref();
    const connection = new Connection(program, child, fromChild.reader, toChild.writer);
    child.once('exit', () => connection.close());
    return connection;
  }

  get isOpen(): boolean {
    return !this.closed;
  }

  /** False when the child has gone. */
  write(frame: Buffer): boolean {
    try {
      for (let sent = 0; sent < frame.length;) {
        if (!this.isOpen) return false;
        sent += fs.writeSync(this.output, frame, sent);
      }
      return true;
    } catch (error) {
      if (errorCode(error) === 'EPIPE') return false;
      throw error;
    }
  }

  /** The next frame's content, valid until the next call; undefined when the child has gone. */
  read(): Buffer | undefined {
    if (this.start === this.end) {
      this.start = this.end = 0;
      if (this.buffer.length > BUFFER_BYTES) this.buffer = Buffer.allocUnsafe(BUFFER_BYTES);
    }
    if (!this.fill(4)) return undefined;
    const size = 4 + this.buffer.readUInt32LE(this.start);
    if (!this.fill(size)) return undefined;
    return this.buffer.subarray(this.start + 4, (this.start += size));
  }

  /** Waits for the child to exit by itself, and leaves running what it has started. False if it failed. */
  async endsWell(): Promise<boolean> {
    this.child.ref();
    const [status] = (await once(this.child, 'exit')) as [number | null];
    return status === 0;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    const { pid, exitCode, signalCode } = this.child;
    // Until Node has reaped the child, its id cannot have passed to another process.
    if (exitCode === null && signalCode === null) {
      try {
        process.kill(-pid!, 'SIGKILL');
      } catch (error) {
        if (errorCode(error) !== 'ESRCH') throw error;
      }
    }
    for (const descriptor of [this.input, this.output]) fs.closeSync(descriptor);
    channel('bunraku:ruby:stop').publish({ pid });
  }

  private fill(size: number): boolean {
    if (this.start + size > this.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.max(size, BUFFER_BYTES));
      this.end = this.buffer.copy(larger, 0, this.start, this.end);
      this.start = 0;
      this.buffer = larger;
    }
    while (this.end - this.start < size) {
      if (!this.isOpen) return false;
      try {
        const count = fs.readSync(this.input, this.buffer, this.end, this.buffer.length - this.end, null);
        if (count === 0) return false;
        this.end += count;
      } catch (error) {
        if (errorCode(error) !== 'EINTR') throw error;
      }
    }
    return true;
  }
}
