import path from 'node:path';
import { errorDiagnostic, type Diagnostic } from '@bunraku/values';
import type { FileEntry, Section } from './settings-file.ts';
import type { Settings } from './settings.ts';
import { findSetting } from './tables/index.ts';
import { findPuppetSetting } from './tables/puppet-only.ts';

const plain = (text: string): string =>
  text.startsWith('/') ? path.resolve(text) : text.replace(/^(true|false)$/i, (word) => word.toLowerCase());

/** Why a line stops the commands of a section, if it does. The value is not quoted, since it may be a secret. */
export function whyUnsupported(
  { name, place: at }: FileEntry,
  settings: Settings,
  section: Section,
): Diagnostic | undefined {
  const setting = findSetting(name) ? undefined : findPuppetSetting(name);
  if (!setting?.stops?.includes(section)) return undefined;
  const usual = settings.without(name).textOfAny(name);
  if ([usual, ...(setting.alike ?? [])].map(plain).includes(plain(settings.textOfAny(name)))) return undefined;
  const message = `The setting ${name} is not supported${usual === '' ? '' : ` with any value but '${usual}'`}`;
  return errorDiagnostic('unsupported-setting', message, { at, hint: setting.instead });
}
