/** `hiera.yaml`, in any of its versions, as one list of levels. Nothing here depends on a node. */
import path from 'node:path';
import type { Host } from '@bunraku/host';
import { Hash, problem, stringify, T, type DataType, type Place, type Value } from '@bunraku/values';
import { parseYaml } from '@bunraku/values/yaml';
import { ConfigChecker, TEXT } from './config-checker.ts';
import { version3, version4 } from './older-configs.ts';

/** `v4_data_hash` is a function that takes no arguments. */
export type BackendKind = 'data_hash' | 'lookup_key' | 'data_dig' | 'v4_data_hash';

export type Locations =
  | { readonly kind: 'none' }
  | { readonly kind: 'paths' | 'globs' | 'uris'; readonly patterns: readonly string[] }
  | { readonly kind: 'mapped_paths'; readonly list: string; readonly variable: string; readonly pattern: string };

export interface Level {
  readonly name: string;
  readonly kind: BackendKind;
  readonly backend: string;
  /** Absolute, and not yet interpolated. */
  readonly datadir: string;
  readonly locations: Locations;
  /** Added to a path that lacks it, before version 5. */
  readonly extension?: string;
  readonly options: Hash;
}

export interface HieraConfig {
  readonly file: string;
  /** Where a word first appears in the file. */
  readonly placeOf: (word: string) => Place;
  readonly version: 3 | 4 | 5;
  readonly hierarchy: readonly Level[];
  readonly defaultHierarchy?: readonly Level[] | undefined;
  /** Version 3's `merge_behavior`, which `hiera_hash` obeys. */
  readonly hashMerge?: Value | undefined;
}

const DEFAULT_BACKEND_KEYS = ['data_hash', 'lookup_key', 'data_dig'] as const;
const BACKEND_KEYS = [...DEFAULT_BACKEND_KEYS, 'v4_data_hash', 'hiera3_backend'] as const;
const LOCATION_KEYS = ['path', 'paths', 'glob', 'globs', 'uri', 'uris', 'mapped_paths'] as const;

const DEFAULTS_FIELDS: Record<string, DataType> = {
  data_hash: TEXT,
  lookup_key: TEXT,
  data_dig: TEXT,
  datadir: TEXT,
  options: T.hash(TEXT, T.data),
};

const LEVEL_FIELDS: Record<string, DataType> = {
  ...DEFAULTS_FIELDS,
  name: TEXT,
  v4_data_hash: TEXT,
  hiera3_backend: TEXT,
  path: TEXT,
  glob: TEXT,
  uri: TEXT,
  paths: T.array(TEXT, 1),
  globs: T.array(TEXT, 1),
  uris: T.array(TEXT, 1),
  mapped_paths: T.array(TEXT, 3, 3),
};

const LEVELS = T.optional(T.array(T.hash(T.any, T.any)));

const TOP_FIELDS: Record<string, DataType> = {
  version: T.integer,
  defaults: T.optional(T.hash(T.any, T.any)),
  hierarchy: LEVELS,
  default_hierarchy: LEVELS,
  plan_hierarchy: LEVELS,
};

function onlyOne<Key extends string>(
  check: ConfigChecker,
  entry: Hash,
  keys: readonly Key[],
  what: string,
): Key | undefined {
  const [first, second] = keys.filter((key) => entry.has(key));
  if (second) throw check.fault(`${what} has both '${first}' and '${second}', and may have only one`, second);
  return first;
}

function optionsOf(check: ConfigChecker, entry: Hash, what: string): Hash | undefined {
  const options = entry.get('options') as Hash | undefined;
  for (const name of (options?.keys() ?? []) as Iterable<string>) {
    if (name === 'path' || name === 'uri') throw check.fault(`${what} sets the reserved option '${name}'`, 'options');
    if (!/^[a-z](?:[\w-]*[a-z\d])?$/i.test(name)) throw check.fault(`${what} has an invalid option '${name}'`, name);
  }
  return options;
}

function locationsOf(entry: Hash, key: (typeof LOCATION_KEYS)[number] | undefined): Locations {
  if (key === undefined) return { kind: 'none' };
  const patterns = [entry.get(key)].flat() as string[];
  if (key === 'mapped_paths') return { kind: key, list: patterns[0]!, variable: patterns[1]!, pattern: patterns[2]! };
  return { kind: key.startsWith('path') ? 'paths' : key.startsWith('glob') ? 'globs' : 'uris', patterns };
}

function level(check: ConfigChecker, entry: Hash, defaults: Hash): Level {
  const name = entry.get('name');
  if (typeof name !== 'string') throw check.fault("Each level of a hierarchy needs a 'name' that is text", 'hierarchy');
  const what = `The level '${name}'`;
  check.fields(entry, LEVEL_FIELDS, what);
  const ownKind = onlyOne(check, entry, BACKEND_KEYS, what);
  const kind = ownKind ?? DEFAULT_BACKEND_KEYS.find((key) => defaults.has(key));
  if (!kind) throw check.fault(`${what} needs one of ${DEFAULT_BACKEND_KEYS.join(', ')}`, name);
  const backend = (ownKind ? entry : defaults).get(kind) as string;
  if (kind === 'hiera3_backend') throw check.unsupportedBackend(backend);
  return {
    name,
    kind,
    backend,
    datadir: check.resolve((entry.get('datadir') ?? defaults.get('datadir') ?? 'data') as string),
    locations: locationsOf(entry, onlyOne(check, entry, LOCATION_KEYS, what)),
    options: optionsOf(check, entry, what) ?? optionsOf(check, defaults, "'defaults'") ?? Hash.EMPTY,
  };
}

function version5(check: ConfigChecker, document: Hash): HieraConfig {
  check.fields(document, TOP_FIELDS, 'hiera.yaml');
  const defaults = (document.get('defaults') ?? Hash.of({ data_hash: 'yaml_data' })) as Hash;
  check.fields(defaults, DEFAULTS_FIELDS, "'defaults'");
  onlyOne(check, defaults, DEFAULT_BACKEND_KEYS, "'defaults'");
  optionsOf(check, defaults, "'defaults'");
  const levels = (entries: Value): Level[] =>
    check.distinctNames((entries as Hash[]).map((entry) => level(check, entry, defaults)));
  const fallbacks = document.get('default_hierarchy');
  return {
    file: check.file,
    placeOf: check.placeOf,
    version: 5,
    hierarchy: levels(document.get('hierarchy') ?? [Hash.of({ name: 'Common', path: 'common.yaml' })]),
    defaultHierarchy: fallbacks ? levels(fallbacks) : undefined,
  };
}

export function readConfig(file: string, host: Host): HieraConfig {
  const source = host.readSource(file);
  const parsed = parseYaml(source);
  const document = parsed instanceof Hash ? parsed : Hash.EMPTY;
  const check = new ConfigChecker(file, source);
  const version = document.get('version') ?? 3;
  if (version === 5) return version5(check, document);
  if (version === 4) return version4(check, document);
  if (version === 3) return version3(check, document);
  throw problem('bad-hiera-config', `Unknown hiera.yaml version '${stringify(version)}'`, {
    at: check.placeOf('version'),
    hint: "Write 'version: 5', without quotes.",
  });
}

/** For a `hiera.yaml` that is not there: one level, `data/common.yaml` unless `overrides` say otherwise. */
export function impliedConfig(file: string, overrides: Partial<Level> = {}): HieraConfig {
  const common: Level = {
    name: 'Common',
    kind: 'data_hash',
    backend: 'yaml_data',
    datadir: path.join(path.dirname(file), 'data'),
    locations: { kind: 'paths', patterns: ['common.yaml'] },
    options: Hash.EMPTY,
  };
  return { file, placeOf: () => ({ file }), version: 5, hierarchy: [{ ...common, ...overrides }] };
}
