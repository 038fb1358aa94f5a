import { Header } from 'tar/header';
import { Pax } from 'tar/pax';

const BLOCK_BYTES = 512;

export interface TarEntry {
  readonly name: string;
  readonly type: Header['type'];
  readonly mode: number;
  readonly content: Buffer;
}

/** The entries of an archive that is in memory. tar's own parser makes a stream of each, which costs more than writing it. */
export function* tarEntries(archive: Buffer): Generator<TarEntry> {
  let extended: Pax | undefined;
  for (let offset = 0; offset < archive.length;) {
    const header = new Header(archive, offset, extended);
    offset += BLOCK_BYTES;
    if (header.nullBlock) continue;
    const { type, size = 0, mode = 0, path = '' } = header;
    if (!header.cksumValid || !Number.isSafeInteger(size)) throw new Error('a header is damaged');
    if (offset + size > archive.length) throw new Error('it ends too soon');
    const content = archive.subarray(offset, offset + size);
    offset += Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
    if (type === 'ExtendedHeader' || type === 'OldExtendedHeader') extended = Pax.parse(content.toString(), extended);
    else if (type === 'NextFileHasLongPath' || type === 'OldGnuLongPath')
      extended = new Pax({ size: extended?.size, path: content.toString().split('\0')[0] });
    else if (type !== 'GlobalExtendedHeader' && type !== 'NextFileHasLongLinkpath') {
      yield { name: extended?.path ?? path, type, mode, content };
      extended = undefined;
    }
  }
}
