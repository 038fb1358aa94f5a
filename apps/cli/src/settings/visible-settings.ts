import path from 'node:path';
import type { CompilerSettings, VisibleSetting } from '@bunraku/compiler';
import type { Value } from '@bunraku/values';
import { findSettingsFile } from './load-settings.ts';
import type { Settings } from './settings.ts';
import { findSetting, SETTING_NAMES, SETTINGS } from './tables/index.ts';
import { PUPPET_ONLY } from './tables/puppet-only.ts';

type Visible = Record<string, VisibleSetting>;

/** As in Puppet, a list is the text that it was written as. */
function ownSettings(settings: Settings): Visible {
  const entries = SETTING_NAMES.filter((name) => !SETTINGS[name].secret).map((name) => {
    const value = settings.get(name);
    return [name, typeof value === 'object' || value === Infinity ? settings.text(name) : (value ?? null)] as const;
  });
  return Object.fromEntries(entries);
}

const listOf = (text: string): string[] => text.split(/\s*,\s*/).filter(Boolean);

/** A value from the settings file has the type of the default. */
function typedAs(usual: VisibleSetting | undefined, text: string): VisibleSetting {
  if (usual === null) return text || null;
  if (typeof usual === 'object') return listOf(text);
  if (typeof usual === 'boolean') return text === 'true';
  if (typeof usual !== 'number') return text;
  return /^\d+$/.test(text) ? Number(text) : text;
}

/** Manifests put these folders into catalogs and modules find their own files there, so a move leaves them as they were. */
function withPuppetsFolders(settings: Settings): Settings {
  const [confdir, ssldir] = [settings.get('puppet_confdir'), settings.get('puppet_ssldir')];
  if (confdir === undefined && ssldir === undefined) return settings;
  return settings.with({ ...(confdir && { confdir }), ...(ssldir && { ssldir }) });
}

function foreignSettings(settings: Settings): Visible {
  const shown = Object.entries(PUPPET_ONLY).filter(([name, each]) => each.default !== undefined && !findSetting(name));
  const seen = withPuppetsFolders(settings);
  return Object.fromEntries(shown.map(([name, each]) => [name, typedAs(each.default, seen.textOfAny(name))]));
}

/** Where a setting of ours has no default or another form, manifests get what they would from Puppet. */
function inPuppetsForm(settings: Settings): Visible {
  const server = settings.get('server') ?? 'puppet';
  const seen = withPuppetsFolders(settings);
  const ownFile = settings.get('puppet_confdir') === undefined ? findSettingsFile(settings) : undefined;
  return {
    confdir: seen.get('confdir'),
    ssldir: seen.get('ssldir'),
    config: ownFile ?? path.join(seen.get('confdir'), 'puppet.conf'),
    server,
    masterport: settings.get('serverport'),
    ca_server: settings.get('ca_server') ?? server,
    report_server: settings.get('report_server') ?? server,
    server_list: listOf(settings.text('server_list')).map((entry) => entry.split(':')),
    storeconfigs: settings.get('storeconfigs') ?? false,
    prerun_command: settings.text('prerun_command'),
    postrun_command: settings.text('postrun_command'),
  };
}

/** No name holds it, so it shows where one was filled in. */
const MARK = '\0';

function byCertname(settings: Settings): Record<string, string[]> {
  const marked = Object.entries({ certname: MARK, ...foreignSettings(settings.with({ certname: MARK })) });
  const pieces = marked.map(([name, value]) => [name, String(value).split(MARK)] as const);
  return Object.fromEntries(pieces.filter(([, around]) => around.length > 1));
}

/** What manifests read as `$settings::name`. */
export const visibleSettings = (settings: Settings): Pick<CompilerSettings, 'visible' | 'visibleByCertname'> => ({
  visible: { ...ownSettings(settings), ...foreignSettings(settings), ...inPuppetsForm(settings) },
  visibleByCertname: settings.isSet('certname') ? undefined : byCertname(settings),
});

/** Answers `Puppet[:name]` in facts and providers. As in Puppet, a name that is no setting has no value. */
export function settingsForRuby(settings: Settings): (name: string) => Value | undefined {
  let visible: CompilerSettings['visible'] | undefined;
  return (word) => {
    const name = findSetting(word);
    if (name !== undefined && SETTINGS[name].secret) return undefined;
    visible ??= visibleSettings(settings).visible;
    return Object.hasOwn(visible, name ?? word) ? visible[name ?? word] : null;
  };
}
