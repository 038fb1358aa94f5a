/** A `ruby` child and a blocking socket to it, carrying frames: a 32-bit length, then that many bytes. */
import { spawn, type ChildProcess } from 'node:child_process';
import { channel } from 'node:diagnostics_channel';
import fs from 'node:fs';
import type { Socket } from 'node:net';

const BUFFER_BYTES = 2 ** 16;

/** A machine that had the official packages of Puppet or OpenVox may have no Ruby but theirs. */
const PROGRAMS = ['ruby', '/opt/puppetlabs/puppet/bin/ruby'];

/** Node has no public way to use a child's pipe synchronously; this handle has been the same since Node 0.12. */
interface PipeSocket extends Socket {
  readonly _handle: { readonly fd: number; setBlocking(blocking: boolean): void } | null;
}

const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;
const GONE = new Set<string | undefined>(['EPIPE', 'ECONNRESET']);

export class Connection {
  private buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private start = 0;
  private end = 0;
  private closed = false;

  private constructor(
    private readonly child: ChildProcess,
    private readonly socket: PipeSocket,
  ) {}

  /** Undefined when there is no `ruby` to run. */
  static open(args: readonly string[], env: NodeJS.ProcessEnv | undefined): Connection | undefined {
    return PROGRAMS.reduce<Connection | undefined>(
      (open, program) => open ?? this.start(program, args, env),
      undefined,
    );
  }

  private static start(program: string, args: readonly string[], env?: NodeJS.ProcessEnv): Connection | undefined {
    // What Ruby code prints goes to standard error, where it can spoil neither a frame nor a printed catalog.
    // Its own process group lets one signal end it together with whatever it started.
    const child = spawn(program, args, { stdio: ['ignore', 2, 2, 'pipe'], detached: true, env });
    // Both failures are seen synchronously: no pid here, or the end of the stream in `read`.
    child.on('error', () => {});
    if (child.pid === undefined) return undefined;
    const socket = (child.stdio[3] as PipeSocket).on('error', () => {});
    // A thread that is blocked in `read` cannot be interrupted, so whoever ends the thread must end the child.
    channel('bunraku:ruby:start').publish({ pid: child.pid });
    socket._handle!.setBlocking(true);
    socket.unref();
    child.unref();
    const connection = new Connection(child, socket);
    child.once('exit', () => connection.close());
    return connection;
  }

  get isOpen(): boolean {
    return !this.closed && !this.socket.destroyed;
  }

  /** False when the child has gone. */
  write(frame: Buffer): boolean {
    try {
      for (let sent = 0; sent < frame.length;) {
        if (!this.isOpen) return false;
        sent += fs.writeSync(this.socket._handle!.fd, frame, sent);
      }
      return true;
    } catch (error) {
      if (GONE.has(errorCode(error))) return false;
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
    this.socket.destroy();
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
        const count = fs.readSync(this.socket._handle!.fd, this.buffer, this.end, this.buffer.length - this.end, null);
        if (count === 0) return false;
        this.end += count;
      } catch (error) {
        if (GONE.has(errorCode(error))) return false;
        if (errorCode(error) !== 'EINTR') throw error;
      }
    }
    return true;
  }
}
