import { createHash } from 'node:crypto';
import { problem } from '@bunraku/values';
import type { StagedFile } from '../../system/replace-file.ts';
import { isWholeDigest, typeOfChecksum } from './checksum.ts';
import type { Pieces } from './sources.ts';
import type { FileSpec } from './spec.ts';

export interface NewContent {
  pieces(): Pieces | Promise<Pieces>;
  /** What the bytes must add up to, if that is known. */
  readonly checksum?: string | undefined;
}

/** The content that the manifest itself gives. */
export function inlineContent({ content, knownChecksum }: FileSpec): NewContent | undefined {
  if (content === undefined) return undefined;
  return { pieces: () => [typeof content === 'string' ? Buffer.from(content) : content], checksum: knownChecksum };
}

export async function fill(staged: StagedFile, content: NewContent): Promise<void> {
  const { checksum = '{none}' } = content;
  const type = typeOfChecksum(checksum);
  const hash = isWholeDigest(type) ? createHash(type) : undefined;
  const pieces = await content.pieces();
  const add = (piece: Uint8Array): void => {
    hash?.update(piece);
    staged.write(piece);
  };
  if (Symbol.iterator in pieces) for (const piece of pieces) add(piece);
  else for await (const piece of pieces) add(piece);
  const written = hash && `{${type}}${hash.digest('hex')}`;
  if (written && written !== checksum) {
    throw problem(
      'checksum-mismatch',
      `The content did not match its checksum, and is discarded (${written} vs ${checksum})`,
    );
  }
}
