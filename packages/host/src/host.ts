import type { Source } from '@bunraku/values';

export interface FileState {
  /** What a link leads to. `special` is a pipe, socket or device. */
  readonly kind: 'file' | 'directory' | 'special';
  /** Changes whenever a file's content, or a folder's list of names, does. */
  readonly fingerprint: string;
}

export interface FolderEntry {
  readonly name: string;
  /** False for a link to a folder. */
  readonly isDirectory: boolean;
}

/** Texts kept between processes. It only ever saves time: what is missing, damaged or cannot be written is a miss. */
export interface TextCache {
  get(name: string): string | undefined;
  set(name: string, text: string): void;
}

/** All that a compiler knows of files. What cannot be read throws a diagnostic, and never passes for absent. */
export interface Host {
  /** Undefined when nothing is there. */
  stat(path: string): FileState | undefined;
  /** In the order of their names' bytes. */
  list(folder: string): readonly FolderEntry[];
  /** The path with every link in it followed. */
  realPath(path: string): string;
  readSource(path: string): Source;
  readBytes(path: string, maxBytes: number): Buffer;
  openCache(folder: string): TextCache;
}
