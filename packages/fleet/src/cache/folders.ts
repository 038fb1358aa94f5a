/** Folders that appear whole or not at all, so that processes need no lock, and neither a kill nor a power cut spoils one. */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { flush } from './flush.ts';
import { runTool } from './tools.ts';

const DRAFT = '.draft-';
const ABANDONED_AFTER_MS = 86_400_000;

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

export const isThere = (file: string): boolean => fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;

/** Most are not there, which `rmSync` is slow to find out. */
export function remove(file: string): void {
  if (isThere(file)) fs.rmSync(file, { recursive: true, force: true });
}

export const namesIn = (folder: string): string[] => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

/** A name in `parent` that nothing else has or uses. */
export function draftIn(parent: string): string {
  fs.mkdirSync(parent, { recursive: true });
  return path.join(parent, DRAFT + randomUUID());
}

export const isDraft = (name: string): boolean => name.startsWith(DRAFT);

/** Lends an empty folder in `parent`, and removes what is left of it afterwards. */
export async function withDraft<Result>(parent: string, work: (draft: string) => Promise<Result>): Promise<Result> {
  const draft = draftIn(parent);
  fs.mkdirSync(draft);
  try {
    return await work(draft);
  } finally {
    remove(draft);
  }
}

export async function publish(draft: string, folder: string): Promise<void> {
  await flush(path.dirname(draft));
  giveName(draft, folder);
}

/** For a draft that has been flushed. If another process got there first, its folder is as good. */
export function giveName(draft: string, folder: string): void {
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST'].includes(codeOf(error))) throw error;
  }
}

export function writeWhole(file: string, text: string): void {
  const draft = draftIn(path.dirname(file));
  fs.writeFileSync(draft, text, { flush: true });
  fs.renameSync(draft, file);
}

/** Takes a folder away in one step, if it is there, and gives the draft that it has become. */
export function setAside(folder: string): string {
  const draft = draftIn(path.dirname(folder));
  try {
    fs.renameSync(folder, draft);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return draft;
}

export async function discard(folder: string): Promise<void> {
  await runTool(`remove ${folder}`, ['rm', '-rf', '--', setAside(folder)]);
}

/** Marks a folder as used. */
export function touch(folder: string): void {
  try {
    fs.utimesSync(folder, new Date(), new Date());
  } catch {
    // The cache may be another user's, and is still good to read.
  }
}

export const isOlderThan = (file: string, ms: number): boolean =>
  (fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - ms;

/** Removes what killed processes left. */
export function sweepDrafts(parent: string): void {
  const drafts = namesIn(parent).filter(isDraft);
  for (const draft of drafts.map((name) => path.join(parent, name))) {
    if (isOlderThan(draft, ABANDONED_AFTER_MS)) remove(draft);
  }
}

export const isInside = (root: string, file: string): boolean => `${file}/`.startsWith(path.join(root, '/'));

/** Makes the folders above `relative`, and gives its real path. No link may lead out of `root` on the way. */
export function makeWayTo(root: string, relative: string): string {
  const top = fs.realpathSync.native(root);
  let folder = top;
  const outside = (): Error => problem('outside-folder', `'${relative}' leads out of the folder that it belongs in`);
  if (!isInside(top, path.resolve(top, relative)) || path.resolve(top, relative) === top) throw outside();
  for (const name of path.dirname(path.normalize(relative)).split('/')) {
    const next = path.join(folder, name);
    if (!isThere(next)) fs.mkdirSync(next);
    if (!fs.existsSync(next) || !isInside(top, (folder = fs.realpathSync.native(next)))) throw outside();
  }
  return path.join(folder, path.basename(relative));
}
