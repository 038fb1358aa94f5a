import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '../settings/settings.ts';

/** The `confdir` of the official packages, and Debian's. */
const PUPPET_CONFDIRS = ['/etc/puppetlabs/puppet', '/etc/puppet'];

function authConfFor(confdir: string): string | undefined {
  const inside = path.join(confdir, 'auth.conf');
  const usual = ['../puppetserver', 'puppetserver'].map((folder) => path.join(confdir, folder, 'conf.d/auth.conf'));
  // The file of that name which Puppet 6 left in confdir has another format, and no Puppet Server reads it now.
  const isCurrent = fs.existsSync(inside) && /^[^#\n]*\bauthorization\b/m.test(fs.readFileSync(inside, 'utf8'));
  return usual.find((file) => fs.existsSync(file)) ?? (isCurrent ? inside : undefined);
}

/** Unless one is named, the file that Puppet Server would read beside these settings and these mounts. */
export function authConfFile(settings: Settings, warn: (message: string) => void): string | undefined {
  const named = settings.text('authconfig');
  if (named !== '') return named === 'none' ? undefined : settings.get('authconfig');
  const files = [settings.get('config'), settings.get('fileserverconfig')].flatMap((file) => file ?? []);
  const [found] = [settings.get('confdir'), ...files.map((file) => path.dirname(file))].flatMap(
    (each) => authConfFor(each) ?? [],
  );
  if (found) return found;
  const [installed] = PUPPET_CONFDIRS.flatMap((each) => authConfFor(each) ?? []);
  if (!settings.isSet('confdir')) return installed;
  if (installed) warn(`${installed} is not followed, since confdir is elsewhere. Set authconfig to it, or to none`);
  return undefined;
}
