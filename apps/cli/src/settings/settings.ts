import { didYouMean, majorOf, problem, type Place } from '@bunraku/values';
import { INVALID, type Setting } from './declare.ts';
import { findSetting, SETTING_NAMES, SETTINGS, type SettingName, type SettingValue } from './tables/index.ts';
import { findPuppetSetting } from './tables/puppet-only.ts';

export interface Assignment {
  readonly text: string;
  /** Undefined for a flag. */
  readonly place?: Place | undefined;
}

export const MAX_SETTING_LENGTH = 65_536;
const MAX_REFERENCE_DEPTH = 32;

/** The settings of one command: what was assigned, over the declared defaults. */
export class Settings {
  private readonly texts = new Map<string, string>();

  /** Also takes names that are not settings, since a file's other values may refer to them. */
  constructor(readonly assignments: ReadonlyMap<string, Assignment> = new Map()) {}

  get<Name extends SettingName>(name: Name): SettingValue<Name> {
    const setting = SETTINGS[name];
    const text = this.text(name);
    const value = setting.parse(text);
    if (value !== INVALID) return value as SettingValue<Name>;
    throw problem('bad-setting', `The setting ${name} must be ${setting.expects}, not '${text}'`, {
      at: this.assignments.get(name)?.place,
      hint: didYouMean(text, setting.choices ?? []),
    });
  }

  /** Whether a flag or the settings file gave it. */
  isSet(name: SettingName): boolean {
    return this.assignments.has(name);
  }

  /** Whether the command line gave it, and not the settings file. */
  isFlag(name: SettingName): boolean {
    return this.isSet(name) && this.assignments.get(name)?.place === undefined;
  }

  /** The value as it would be written, with `$name` filled in. */
  text(name: SettingName): string {
    return this.interpolate(name, []);
  }

  /** The same for any name that a file may assign or refer to. */
  textOfAny(name: string): string {
    return this.interpolate(name, []);
  }

  /** A copy in which one setting has its default. */
  without(name: string): Settings {
    return new Settings(new Map([...this.assignments].filter(([assigned]) => assigned !== name)));
  }

  /** A copy in which some settings have other values. */
  with(changes: Partial<Record<SettingName, string>>): Settings {
    const changed = Object.entries(changes).map(([name, text]) => [name, { text }] as const);
    return new Settings(new Map([...this.assignments, ...changed]));
  }

  private defaultOf(name: string, chain: readonly string[]): Setting['default'] {
    const own = findSetting(name) && SETTINGS[name as SettingName];
    const { since } = own ?? findPuppetSetting(name)!;
    const major = since ? majorOf(this.interpolate('puppet_version', chain)) : 0;
    const newer = Object.entries(since ?? {}).findLast(([first]) => Number(first) <= major)?.[1];
    return newer ?? own?.default ?? String(findPuppetSetting(name)!.default ?? '');
  }

  private interpolate(name: string, referrers: readonly string[]): string {
    const known = this.texts.get(name);
    if (known !== undefined) return known;
    const chain = [...referrers, name];
    const at = chain.map((link) => this.assignments.get(link)?.place).findLast(Boolean);
    if (referrers.includes(name))
      throw problem('bad-setting', `Settings refer to each other: ${chain.join(' -> ')}`, { at });
    const written = this.assignments.get(name)?.text ?? this.defaultOf(name, chain);
    if (typeof written !== 'string') return this.remember(name, written.compute());

    if (chain.length > MAX_REFERENCE_DEPTH) {
      throw problem('bad-setting', `The references in ${chain[0]} go more than ${MAX_REFERENCE_DEPTH} deep`, { at });
    }
    let length = written.length;
    const text = written.replaceAll(/\$(?:(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
      const word = bare ?? braced ?? '';
      const target = findSetting(word) ?? (this.assignments.has(word) || findPuppetSetting(word) ? word : undefined);
      if (target === undefined) throw this.unknownReference(name, word, at);
      const value = this.interpolate(target, chain);
      length += value.length;
      if (length <= MAX_SETTING_LENGTH) return value;
      throw problem('bad-setting', `The setting ${name} is longer than ${MAX_SETTING_LENGTH} characters`, { at });
    });
    return this.remember(name, text);
  }

  private unknownReference(name: string, word: string, at: Place | undefined): Error {
    // What follows the dollar sign in a URL is more likely part of a password than a name.
    const secret = findSetting(name) !== undefined && SETTINGS[name as SettingName].secret;
    return problem('bad-setting', `${name} uses ${secret ? 'a $name' : `$${word}`}, which is not a setting`, {
      at,
      hint: secret ? 'In a URL, write a dollar sign as %24.' : didYouMean(word, SETTING_NAMES),
    });
  }

  private remember(name: string, text: string): string {
    this.texts.set(name, text);
    return text;
  }
}
