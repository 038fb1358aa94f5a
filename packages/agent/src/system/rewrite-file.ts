import fs from 'node:fs';
import { problem } from '@bunraku/values';
import { besideFile, StagedFile, syncDirectory } from './replace-file.ts';
import { lastingXattrs } from './xattrs.ts';

/** The name that a file has while it is being rewritten. */
export const asidePathOf = (file: Buffer): Buffer => besideFile(file, 'old');

function overwrite(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(descriptor, bytes, done, bytes.length - done, done);
  fs.ftruncateSync(descriptor, bytes.length);
}

const directoryOf = (file: Buffer): Buffer => file.subarray(0, file.lastIndexOf('/') + 1);

/** False where no name can be made or replaced: at a mount point, under /proc, or on a full disk. */
function putStandIn(file: Buffer, bytes: Uint8Array, { ino, uid, gid, mode }: fs.Stats): boolean {
  const xattrs = lastingXattrs(file);
  if (!xattrs) return false;
  const aside = asidePathOf(file);
  let standIn: StagedFile | undefined;
  try {
    fs.rmSync(aside, { force: true });
    fs.linkSync(file, aside);
  } catch {
    return false;
  }
  try {
    if (fs.lstatSync(aside).ino !== ino) throw problem('file-moved', 'It was replaced while it was being opened');
    standIn = new StagedFile(file);
    standIn.write(bytes);
    standIn.setAccess({ uid, gid, mode: mode & 0o7777, xattrs });
    standIn.commit();
    return true;
  } catch {
    fs.unlinkSync(aside);
    return false;
  } finally {
    standIn?.discard();
  }
}

/**
 * Gives a file new content and keeps its inode, so that its hard links, and the mounts that show it elsewhere, follow.
 * While the inode is written, a finished copy stands under its name, so neither a reader nor a power cut finds it torn.
 * A write that fails puts the old bytes back; if that fails too, the copy stays. The caller pins the directory.
 */
export function rewriteFile(file: Buffer, bytes: Uint8Array): void {
  const descriptor = fs.openSync(file, fs.constants.O_RDWR | fs.constants.O_NOFOLLOW);
  let isAside = false;
  let isWhole = true;
  try {
    const [stat, old] = [fs.fstatSync(descriptor), fs.readFileSync(descriptor)];
    isAside = putStandIn(file, bytes, stat);
    if (isAside) syncDirectory(directoryOf(file));
    const fillWith = (content: Uint8Array): void => {
      isWhole = false;
      overwrite(descriptor, content);
      // A file under /proc has no size, and refuses a sync.
      if (isAside || fs.fstatSync(descriptor).size > 0) fs.fsyncSync(descriptor);
      isWhole = true;
    };
    try {
      fillWith(bytes);
    } catch (error) {
      fillWith(old);
      throw error;
    }
  } finally {
    const { nlink } = fs.fstatSync(descriptor);
    fs.closeSync(descriptor);
    if (isAside && isWhole) fs.renameSync(asidePathOf(file), file);
    else if (isAside) fs.unlinkSync(asidePathOf(file));
    // To a file with one name it makes no difference which of the two outlives a power cut.
    if (isAside && nlink > 1) syncDirectory(directoryOf(file));
  }
}
