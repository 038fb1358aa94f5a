/** Works out the settings that an import would leave, and what stands in its way. Nothing is written. */
import { gatherFacts } from '@bunraku/agent/facts';
import { formatPlace, WITHHELD_FACTS, type Diagnostic, type Hash, type Log } from '@bunraku/values';
import { factOptions } from '../facts/machine-facts.ts';
import { settingsFrom, type Flags } from '../settings/load-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { findSetting, SETTINGS, type SettingName } from '../settings/tables/index.ts';
import { carriedSettings, type Lines } from './carried-settings.ts';
import { domainFromDns } from './dns-domain.ts';
import type { Installation, Role } from './installation.ts';
import { OwnFile } from './own-file.ts';

/** Later commands must find what the import made, so these flags go into the file. */
const LASTING_FLAGS = ['vardir', 'ssldir', 'database', 'certname', 'puppet_version'] as const;

export interface Plan {
  readonly file: OwnFile;
  readonly holdsSecrets: boolean;
  /** This machine's, without those of modules. */
  readonly facts: Hash;
  readonly findings: readonly Diagnostic[];
  settings(role: Role): Settings;
}

function isSecret([name, text]: [string, string]): boolean {
  const setting = findSetting(name);
  return (setting !== undefined && SETTINGS[setting].secret === true) || /\/\/[^/@]*@/.test(text);
}

function keepFlags(file: OwnFile, flags: Settings, puppet: Installation): void {
  const linesOf = (names: readonly SettingName[]): Lines =>
    new Map(names.filter((name) => flags.isFlag(name)).map((name) => [name, flags.get(name) as string]));
  file.decide(puppet.server ? 'server' : 'main', linesOf(LASTING_FLAGS));
}

export async function planImport(puppet: Installation, flags: Settings, log: Log): Promise<Plan> {
  const file = new OwnFile(flags);
  keepFlags(file, flags, puppet);

  const dnsDomain = domainFromDns(puppet);
  if (dnsDomain !== undefined) puppet.certname = `${puppet.certname.split('.')[0]}.${dnsDomain}`.toLowerCase();
  const facts = await gatherFacts({
    ...factOptions(flags, log),
    dnsDomain,
    lenient: true,
    customDirectories: [],
    externalDirectories: [],
    cacheFolder: undefined,
    cloudMetadataUrl: undefined,
  });
  // What we withhold, Facter asked for.
  const forFacts = { dns_domain: dnsDomain, cloud_metadata: facts.has(WITHHELD_FACTS) ? 'true' : undefined };

  const findings = [...(puppet.server?.unsupported ?? [])];
  const roles = new Map<Role, Lines>();
  for (const role of puppet.roles) {
    const decided = file.decided(role);
    const carried = carriedSettings(puppet, role, decided);
    for (const [name, text] of Object.entries(forFacts)) if (text && !decided.has(name)) carried.lines.set(name, text);
    roles.set(role, carried.lines);
    findings.push(...carried.findings);
  }
  file.setBlock(roles);

  const whereabouts: Flags = { confdir: flags.get('confdir'), config: file.path };
  const keyOf = ({ place, message }: Diagnostic): string => `${place && formatPlace(place)} ${message}`;
  return {
    file,
    holdsSecrets: flags.isFlag('database') || [...roles.values()].some((lines) => [...lines].some(isSecret)),
    facts,
    findings: [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()],
    settings: (role) => settingsFrom(file.entries, whereabouts, role).settings,
  };
}
