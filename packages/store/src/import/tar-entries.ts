import fs from 'node:fs';
import { Parser, type ReadEntry } from 'tar';

const MAX_ENTRY_BYTES = 256 * 2 ** 20;

export interface TarEntry {
  readonly path: string;
  readonly text: string;
  /** How much of the archive's file has been read. */
  readonly offset: number;
}

/** The files of an archive, gzipped or not, holding few at a time. Throws if it is damaged or cut short. */
export async function* tarEntries(file: string): AsyncGenerator<TarEntry> {
  const ready: TarEntry[] = [];
  let offset = 0;
  let isWhole = false;
  let failure: Error | undefined;

  function collect(entry: ReadEntry): void {
    if (entry.size > MAX_ENTRY_BYTES)
      failure ??= new Error(`${entry.path} is larger than ${MAX_ENTRY_BYTES / 2 ** 20} MiB`);
    if (failure || entry.type !== 'File') return entry.resume();
    const chunks: Buffer[] = [];
    entry.on('data', (chunk: Buffer) => chunks.push(chunk));
    entry.on('end', () => ready.push({ path: entry.path, text: Buffer.concat(chunks).toString(), offset }));
  }

  const parser = new Parser({ strict: true, onReadEntry: collect });
  parser.on('error', (error: Error) => (failure ??= error));
  parser.on('eof', () => (isWhole = true));
  for await (const chunk of fs.createReadStream(file) as AsyncIterable<Buffer>) {
    offset += chunk.length;
    parser.write(chunk);
    if (failure) throw failure;
    yield* ready.splice(0);
  }
  parser.end();
  if (failure) throw failure;
  if (!isWhole) throw new Error('it ends too soon');
  yield* ready;
}
