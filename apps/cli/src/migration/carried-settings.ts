/** The lines that make our commands do what Puppet's did. */
import { DiagnosticError, type Diagnostic } from '@bunraku/values';
import { whyIgnored } from '../settings/load-settings.ts';
import { Settings } from '../settings/settings.ts';
import { findSetting } from '../settings/tables/index.ts';
import { findPuppetSetting } from '../settings/tables/puppet-only.ts';
import { whyUnsupported } from '../settings/unsupported.ts';
import type { Installation, Role } from './installation.ts';

export type Lines = Map<string, string>;

/** These are about Puppet's own process. A `modulepath` in its file has no effect on it, and would have on us. */
const LEFT_BEHIND = new Set(['confdir', 'config', 'logdir', 'rundir', 'pidfile', 'logdest', 'color', 'modulepath']);

/** The server has state of its own, apart from the agent's, since it does not run as root. */
const serverFolders = (): [string, string][] => [
  ['vardir', `${new Settings().get('vardir')}-server`],
  ['ssldir', '$vardir/ssl'],
];

export interface Carried {
  readonly lines: Lines;
  readonly findings: readonly Diagnostic[];
}

/** Leaves out the names that the user has `decided`. The agent goes on in Puppet's folders, where modules expect it. */
export function carriedSettings(puppet: Installation, role: Role, decided: ReadonlySet<string>): Carried {
  const [settings, entries] = [puppet.settings(role), puppet.entries(role)];
  const lines: Lines = new Map([
    ['puppet_implementation', puppet.installed.implementation],
    ['puppet_confdir', settings.get('confdir')],
    ['puppet_ssldir', settings.get('ssldir')],
    ['realize_own_exports', 'true'],
  ]);
  const findings: Diagnostic[] = [];
  for (const name of puppet.assignments(role).keys()) {
    if (LEFT_BEHIND.has(name) || decided.has(name)) continue;
    const [own, other, entry] = [findSetting(name), findPuppetSetting(name), entries.get(name)];
    try {
      const finding = entry && (whyUnsupported(entry, settings, role) ?? (own ? undefined : whyIgnored(entry)));
      if (finding) findings.push(finding);
      if (own) settings.get(own);
      if (own || (other?.default !== undefined && !other.stops)) lines.set(name, settings.textOfAny(name));
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      findings.push(error.diagnostic);
    }
  }
  for (const [name, text] of role === 'server' ? serverFolders() : []) lines.set(name, text);
  for (const name of decided) lines.delete(name);
  return { lines, findings };
}
