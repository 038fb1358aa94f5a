/** Modules' functions keep state in `vardir`, such as the passwords that they make. A preview gives them a copy. */
import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { messageOf, problem } from '@bunraku/values';
import { pathInCopy, type Relocation } from './relocation.ts';

/** What bunraku and Puppet keep there themselves, which is large and no module's to write. */
const OWN_STATE = /^(parsed|reports|yaml|bucket|clientbucket|lib|log|jruby-gems|state\/journal|[^/]*\.sqlite3[^/]*)$/;
const MAX_COPIED_BYTES = 16 * 2 ** 20;
const MAX_COPIED_FILES = 50_000;

function isReadable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** What is not copied is linked, so that reading it gives what it would have given, or fails as it would have. */
function copyState({ copy, original }: Relocation, linked: ReadonlySet<unknown>): void {
  let files = 0;
  const visit = (relative: string): void => {
    const [from, to] = [path.join(original, relative), path.join(copy, relative)];
    if (++files > MAX_COPIED_FILES) throw new Error(`it holds more than ${MAX_COPIED_FILES} files`);
    const isKept = relative !== '' && (OWN_STATE.test(relative) || linked.has(from));
    const stat = !isKept && isReadable(from) ? fs.statSync(from, { throwIfNoEntry: false }) : undefined;
    if (stat?.isDirectory()) {
      fs.mkdirSync(to);
      for (const name of fs.readdirSync(from)) visit(path.join(relative, name));
    } else if (stat?.isFile() && stat.size <= MAX_COPIED_BYTES) {
      fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    } else {
      fs.symlinkSync(from, to);
    }
  };
  if (fs.existsSync(original)) visit('');
  else fs.mkdirSync(copy);
}

export interface ScratchState {
  readonly settings: CompilerSettings;
  readonly relocation: Relocation;
}

/** `scratch` is an empty, private folder. */
export function withScratchState(settings: CompilerSettings, scratch: string): ScratchState {
  const { vardir, ssldir, codedir } = settings.visible;
  const relocation = { copy: path.join(scratch, 'state'), original: String(vardir) };
  try {
    copyState(relocation, new Set([scratch, ssldir, codedir, ...settings.environmentpath, ...settings.basemodulepath]));
  } catch (error) {
    throw problem(
      'cannot-copy-state',
      `Cannot copy ${relocation.original} for modules' functions: ${messageOf(error)}`,
      {
        hint: 'A preview works on a copy of vardir, in the temporary folder.',
      },
    );
  }
  const visible = Object.entries(settings.visible).map(
    ([name, value]) => [name, typeof value === 'string' ? (pathInCopy(value, relocation) ?? value) : value] as const,
  );
  return { settings: { ...settings, visible: Object.fromEntries(visible) }, relocation };
}
