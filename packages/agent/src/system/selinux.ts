import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { runCommand, which } from './command.ts';
import { LABEL, readXattrs, writeXattrs } from './xattrs.ts';

export const CONTEXT_PARTS = ['seluser', 'selrole', 'seltype', 'selrange'] as const;
export type ContextPart = (typeof CONTEXT_PARTS)[number];
export type Context = Readonly<Partial<Record<ContextPart, string>>>;

/** By their numbers in statfs(2): ext2 to ext4, XFS, Btrfs, tmpfs, ZFS, JFS and GFS2, as in Puppet. */
const LABELLED_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x2fc12fc1, 0x3153464a, 0x01161970];

let enabled: boolean | undefined;
let policy: string | undefined;

export const selinuxIsEnabled = (): boolean => (enabled ??= fs.existsSync('/sys/fs/selinux/enforce'));

const textOf = (file: string): string => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

const policyFolder = (): string =>
  (policy ??= `/etc/selinux/${/^\s*SELINUXTYPE=(\S+)/m.exec(textOf('/etc/selinux/config'))?.[1] ?? 'targeted'}`);

/** It changes when `semanage fcontext` or a policy module changes what labels files should have. */
export const policyStamp = (): number | undefined =>
  fs.statSync(`${policyFolder()}/contexts/files`, { throwIfNoEntry: false })?.mtimeMs;

function parseContext(text: string): Context | undefined {
  const [, seluser, selrole, seltype, selrange] = /^([^:]+):([^:]+):([^:\0]+)(?::([^\0]+))?/.exec(text) ?? [];
  return seltype === undefined ? undefined : { seluser, selrole, seltype, selrange };
}

/** Undefined for a file without a label. */
export function contextOf(file: string): Context | undefined {
  const xattrs = readXattrs(file);
  if (!xattrs) throw problem('no-labels', 'SELinux labels cannot be read, because @napi-rs/xattr does not load');
  return parseContext(Buffer.from(xattrs[LABEL] ?? '', 'base64').toString());
}

/** Elsewhere, as on NFS, the mount gives every file its label. */
export const takesLabels = (file: string): boolean =>
  LABELLED_FILE_SYSTEMS.includes(fs.statfsSync(fs.lstatSync(file).isSymbolicLink() ? path.dirname(file) : file).type);

/** The parts that `parts` leaves out stay as they are. */
export function setContext(file: string, parts: Context): void {
  const current = contextOf(file);
  const label = CONTEXT_PARTS.flatMap((part) => parts[part] ?? current?.[part] ?? []).join(':');
  writeXattrs(file, { ...readXattrs(file), [LABEL]: Buffer.from(`${label}\0`).toString('base64') });
}

/** A range as files hold it: `s0` for `SystemLow`. */
export function rawRange(range: string): string {
  const pairs = textOf(`${policyFolder()}/setrans.conf`)
    .replaceAll(/[^\S\n]/g, '')
    .matchAll(/^([^#=\n]+)=(.*)$/gm);
  return [...pairs].find(([, , name]) => name === range)?.[1] ?? range;
}

export type FileClass = 'file' | 'dir' | 'lnk_file' | 'pipe' | 'sock_file' | 'blk_file' | 'chr_file';

/** What the policy gives each of these names, if they are of this class. */
export async function defaultContexts(files: readonly string[], kind: FileClass): Promise<(Context | undefined)[]> {
  const { stdout, stderr } = await runCommand(['matchpathcon', '-n', '-N', '-m', kind, '--', ...files]);
  const lines = stdout.split('\n').slice(0, -1);
  if (lines.length !== files.length) throw problem('command-failed', `matchpathcon failed: ${stderr.trim()}`);
  return lines.map(parseContext);
}

/** For a file whose own label is not known. */
export async function applyDefaultContext(file: string, recursive: boolean): Promise<void> {
  if (selinuxIsEnabled() && which('restorecon')) await runCommand(['restorecon', recursive ? '-FR' : '-F', file]);
}
