import { createHash } from 'node:crypto';
import { attributesOf, creation, removal } from '../changes.ts';
import { ParameterReader, type Presence } from '../parameter-reader.ts';
import { IN_SYNC, type Change, type Plan, type Provider, type ProviderContext, type Resource } from '../provider.ts';
import { IniDocument, type IniStyle } from './ini-document.ts';
import { readTextFile, undoOfEdit, writeTextFile } from './text-file.ts';

interface SettingSpec {
  readonly title: string;
  readonly ensure: Presence;
  readonly path: string;
  readonly section: string;
  /** Undefined when the resource stands for the section's heading alone. */
  readonly setting: string | undefined;
  readonly value: string | undefined;
  readonly style: IniStyle;
  readonly createsSection: boolean;
  readonly refreshOnly: boolean;
  readonly display: 'plain' | 'md5' | 'hidden';
}

const DISPLAYS = { true: 'plain', md5: 'md5', false: 'hidden' } as const;

function validate(resource: Resource, showDiff: boolean): SettingSpec {
  const reader = new ParameterReader(resource);
  const shown = DISPLAYS[reader.choice('show_diff', ['true', 'md5', 'false']) ?? 'true'];
  return {
    title: resource.title,
    ensure: reader.presence() ?? 'present',
    path: reader.absolutePath('path') ?? reader.missing('path'),
    section: reader.singleLine('section') ?? '',
    setting: reader.string('setting', /^[^\r\n]*$/, 'a string without a line break')?.trim(),
    value: reader.allMatching('value', /^/, 'a string')?.[0]?.trim(),
    style: {
      separator: reader.has('key_val_separator') ? (reader.text('key_val_separator') ?? '=') : ' = ',
      sectionPrefix: reader.text('section_prefix') ?? '[',
      sectionSuffix: reader.text('section_suffix') ?? ']',
      indentChar: reader.text('indent_char') ?? ' ',
      indentWidth: reader.isSet('indent_width') ? reader.integer('indent_width') : undefined,
    },
    createsSection: reader.flag('force_new_section_creation') ?? true,
    refreshOnly: reader.flag('refreshonly') ?? false,
    display: showDiff ? shown : 'hidden',
  };
}

const open = ({ path, style }: SettingSpec): IniDocument => new IniDocument(readTextFile(path) ?? '', style);

function changeOf(spec: SettingSpec): Change | undefined {
  const { section, setting, value, display } = spec;
  const document = open(spec);
  const save = (edited: IniDocument): void => writeTextFile(spec.path, edited.toString());
  if (setting === undefined) {
    const wanted = spec.ensure === 'present' && !document.hasSection(section);
    return wanted ? creation(() => save(document.addSection(section))) : undefined;
  }
  const current = document.get(section, setting);
  if (spec.ensure === 'absent') {
    return current === undefined ? undefined : removal(() => save(document.remove(section, setting)));
  }
  if (!spec.createsSection && !document.hasSection(section)) return undefined;
  const apply = (): void => save(document.set(section, setting, value ?? ''));
  if (current === undefined) return creation(apply);
  if (value === undefined || value === current) return undefined;
  const show = (text: string): string =>
    display === 'md5' ? `{md5}${createHash('md5').update(text).digest('hex')}` : text;
  return { property: 'value', before: show(current), after: show(value), sensitive: display === 'hidden', apply };
}

function plan(spec: SettingSpec): Plan {
  const change = spec.refreshOnly ? undefined : changeOf(spec);
  return change ? { changes: [change], undo: () => [undoOfEdit(spec.path)] } : IN_SYNC;
}

export const iniSettingProvider = ({ files, resources }: ProviderContext): Provider<SettingSpec> => ({
  naming: { provider: () => 'ruby' },
  validate: (resource) => validate(resource, files.showDiff ?? false),
  plan,
  refresh: {
    // A rollback refreshes subscribers that are no part of a run, and must not write what it has just taken back.
    run: (spec) =>
      spec.refreshOnly && resources.find('ini_setting', spec.title) ? changeOf(spec)?.apply?.() : undefined,
    undo: (spec) => (spec.refreshOnly && changeOf(spec) ? undoOfEdit(spec.path) : undefined),
  },
  survey: {
    read: (spec) => {
      const value = spec.setting === undefined ? undefined : open(spec).get(spec.section, spec.setting);
      return attributesOf({ ensure: value === undefined ? 'absent' : 'present', value });
    },
  },
});
