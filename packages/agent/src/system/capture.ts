import fs from 'node:fs';
import net from 'node:net';
import { leaveDraining, openPipe, recycle, type Pipe } from './pipes.ts';

export const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
/** No pipe holds more by default, so whatever comes after this much was written after the command ended. */
const MAX_PIPE_BYTES = 2 ** 20;

let leftover: Buffer | undefined;

/** What a command writes to one stream, up to the moment at which it ends. */
export class Capture {
  /** The start of the output has been dropped, to stay within `MAX_OUTPUT_BYTES`. */
  overflowed = false;

  private readonly pieces: Buffer[] = [];
  private size = 0;
  private readonly stream: net.Socket;
  private failure: Error | undefined;

  private constructor(private readonly pipe: Pipe) {
    this.stream = new net.Socket({ fd: pipe.reader, writable: false })
      .on('data', (piece: Buffer) => this.keep(piece))
      .on('error', (error) => (this.failure = error));
  }

  static async open(): Promise<Capture> {
    return new Capture(await openPipe());
  }

  get writer(): number {
    return this.pipe.writer;
  }

  /** Call it once the command has ended. It does not wait for what the command has left running. */
  close(): void {
    const { writer, spare } = this.pipe;
    fs.closeSync(writer);
    // Reading emits what the stream has buffered.
    if (this.stream.readableLength > 0) this.stream.pause().read();
    this.stream.destroy();
    if (this.readRest()) recycle(spare);
    else leaveDraining(spare);
  }

  text(encoding: BufferEncoding = 'utf8'): string {
    if (this.failure) throw this.failure;
    return Buffer.concat(this.pieces).toString(encoding);
  }

  /** False if the pipe still has a writer. */
  private readRest(): boolean {
    leftover ??= Buffer.allocUnsafeSlow(2 ** 16);
    try {
      for (let total = 0; total <= MAX_PIPE_BYTES;) {
        const length = fs.readSync(this.pipe.spare, leftover);
        if (length === 0) return true;
        this.keep(Buffer.from(leftover.subarray(0, length)));
        total += length;
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') this.failure = error as Error;
    }
    return false;
  }

  private keep(piece: Buffer): void {
    this.pieces.push(piece);
    this.size += piece.length;
    if (this.size <= MAX_OUTPUT_BYTES) return;
    this.overflowed = true;
    // Half at a time, so that an endless output is not shifted piece by piece.
    for (const dropped of this.pieces.splice(0, this.pieces.length >> 1)) this.size -= dropped.length;
  }
}
