import fs from 'node:fs';
import { commandOutput, runCommand, which } from './command.ts';

export const CONTEXT_PARTS = ['seluser', 'selrole', 'seltype', 'selrange'] as const;
export type ContextPart = (typeof CONTEXT_PARTS)[number];

let enabled: boolean | undefined;

export const selinuxIsEnabled = (): boolean => (enabled ??= fs.existsSync('/sys/fs/selinux/enforce'));

/** Undefined on a file system without labels. */
export async function contextOf(file: string): Promise<Record<ContextPart, string> | undefined> {
  const { status, stdout } = await runCommand(['stat', '--format=%C', '--', file]);
  const [seluser = '', selrole = '', seltype, ...range] = stdout.trim().split(':');
  return status === 0 && seltype ? { seluser, selrole, seltype, selrange: range.join(':') } : undefined;
}

export async function setContextPart(file: string, part: ContextPart, value: string): Promise<void> {
  await commandOutput(['chcon', '--no-dereference', `--${part.slice('sel'.length)}=${value}`, '--', file]);
}

/** A new file takes its directory's label, which is not always the one that the policy gives its name. */
export async function applyDefaultContext(file: string, recursive = false): Promise<void> {
  if (selinuxIsEnabled() && which('restorecon')) await runCommand(['restorecon', recursive ? '-FR' : '-F', file]);
}
