/** Versions 3 and 4 of `hiera.yaml`, restated as version 5 levels. */
import { flatten, Hash, T } from '@bunraku/values';
import { TEXT, type ConfigChecker } from './config-checker.ts';
import type { HieraConfig, Level } from './config.ts';

const BACKENDS = new Map<string, Pick<Level, 'kind' | 'backend' | 'extension'>>([
  ['yaml', { kind: 'data_hash', backend: 'yaml_data', extension: '.yaml' }],
  ['json', { kind: 'data_hash', backend: 'json_data', extension: '.json' }],
  ['hocon', { kind: 'data_hash', backend: 'hocon_data', extension: '.conf' }],
  ['eyaml', { kind: 'lookup_key', backend: 'eyaml_lookup_key', extension: '.eyaml' }],
]);

export function version4(check: ConfigChecker, document: Hash): HieraConfig {
  const levels = T.optional(T.array(T.hash(T.any, T.any)));
  check.fields(document, { version: T.integer, datadir: TEXT, hierarchy: levels }, 'hiera.yaml');
  const entries = (document.get('hierarchy') ?? [Hash.of({ name: 'common', backend: 'yaml' })]) as Hash[];
  const hierarchy = entries.map((entry): Level => {
    check.fields(entry, { name: TEXT, backend: TEXT, datadir: TEXT, path: TEXT, paths: T.array(TEXT) }, 'A level');
    const name = entry.get('name') as string | undefined;
    const backend = BACKENDS.get(entry.get('backend') as string);
    if (name === undefined || backend?.kind !== 'data_hash') {
      throw check.fault("Each level needs a 'name', and a 'backend' of yaml, json or hocon", name ?? 'hierarchy');
    }
    const patterns = flatten(entry.get('paths') ?? entry.get('path') ?? name) as string[];
    const datadir = check.resolve((entry.get('datadir') ?? document.get('datadir') ?? 'data') as string);
    return { name, ...backend, datadir, locations: { kind: 'paths', patterns }, options: Hash.EMPTY };
  });
  return { file: check.file, placeOf: check.placeOf, version: 4, hierarchy: check.distinctNames(hierarchy) };
}

/** `%{::settings::codedir}` stands for the setting, which is known only when a node is compiled. */
const VERSION_3_DATADIR = '%{::settings::codedir}/environments/%{::environment}/hieradata';

function version3Levels(check: ConfigChecker, document: Hash): Level[] {
  const names = flatten(document.get('backends') ?? 'yaml') as string[];
  const texts = T.optional(T.variant(TEXT, T.array(TEXT)));
  const fields = {
    version: T.integer,
    backends: texts,
    hierarchy: texts,
    logger: TEXT,
    merge_behavior: T.optional(T.enum('native', 'deep', 'deeper')),
    deep_merge_options: T.optional(T.hash(TEXT, T.variant(T.string, T.boolean))),
    ...Object.fromEntries(names.map((name) => [name, T.hash(TEXT, T.any)])),
  };
  check.fields(document, fields, 'hiera.yaml (version 3, as it gives no version)');
  const patterns = flatten(document.get('hierarchy') ?? ['nodes/%{::trusted.certname}', 'common']) as string[];
  const levels = names.map((name): Level => {
    const backend = BACKENDS.get(name);
    if (!backend) throw check.unsupportedBackend(name);
    const settings = (document.get(name) ?? Hash.EMPTY) as Hash;
    const [datadir, extension] = [settings.get('datadir'), settings.get('extension')];
    return {
      name,
      ...backend,
      ...(typeof extension === 'string' && { extension: `.${extension}` }),
      datadir: typeof datadir === 'string' ? datadir : VERSION_3_DATADIR,
      locations: { kind: 'paths', patterns },
      options: name === 'eyaml' ? settings : Hash.EMPTY,
    };
  });
  return check.distinctNames(levels);
}

export function version3(check: ConfigChecker, document: Hash): HieraConfig {
  const behavior = document.get('merge_behavior');
  const strategy = behavior === 'deep' ? 'reverse_deep' : behavior === 'deeper' ? 'unconstrained_deep' : undefined;
  const hierarchy = version3Levels(check, document);
  const options = (document.get('deep_merge_options') ?? Hash.EMPTY) as Hash;
  return {
    file: check.file,
    placeOf: check.placeOf,
    version: 3,
    hierarchy,
    hashMerge: strategy && Hash.of({ strategy }).merge(options),
  };
}
