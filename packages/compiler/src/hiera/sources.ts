/** One place that may hold a key: a file, or a backend function with one location. */
import {
  describeMismatch,
  DiagnosticError,
  Hash,
  problem,
  stringify,
  T,
  warningDiagnostic,
  type Value,
} from '@bunraku/values';
import type { CompilationView } from '../call.ts';
import { THE_PLACE } from '../loader/environment.ts';
import { DATA_READERS, readYamlData, type DataFile } from './backends/data-file.ts';
import { decrypt } from './backends/eyaml.ts';
import type { Level } from './config.ts';
import { interpolate } from './interpolation.ts';
import { bury, type LookupKey } from './key.ts';
import { LookupContext, NotFound } from './lookup-context.ts';
import { rememberOctals } from './octal-warning.ts';
import type { Search } from './search.ts';

export interface Location {
  /** The option under which a backend gets it. */
  readonly kind: 'path' | 'uri';
  readonly text: string;
  /** As `hiera.yaml` has it. */
  readonly pattern: string;
}

export interface DataSource {
  readonly location: Location | undefined;
  /** Present when the keys are known without calling anything. */
  readonly file?: DataFile;
  /** Absent when there is no file at the location. */
  readonly find?: (search: Search, key: LookupKey) => Value | undefined;
}

export interface SourceSettings {
  readonly compilation: CompilationView;
  readonly level: Level;
  readonly module: string | undefined;
  /** The level's, interpolated. */
  readonly options: Hash;
}

function checkShape(compilation: CompilationView, file: DataFile, module: string | undefined): void {
  const path = file.source.path!;
  if (file.isMisshapen) {
    const fault = ['bad-hiera-data', 'The data file does not hold a hash', { at: { file: path } }] as const;
    if (compilation.settings.strict === 'error') throw problem(...fault);
    compilation.warnOnce(path, warningDiagnostic(...fault));
  }
  const foreign = module === undefined ? undefined : file.foreignKey(module);
  if (foreign === undefined) return;
  const key = stringify(foreign);
  const message = `The key '${key}' is never found here: a module's keys must start with '${module}::'`;
  compilation.warnOnce(path, warningDiagnostic('foreign-module-key', message, { at: file.placeOf(key) }));
}

function fileSource(
  { compilation, options }: SourceSettings,
  location: Location,
  file: DataFile,
  isEncrypted: boolean,
): DataSource {
  const find = (search: Search, { root }: LookupKey): Value | undefined => {
    const entry = file.entry(root);
    if (!entry) return undefined;
    rememberOctals(compilation, entry.octals);
    if (!isEncrypted && !entry.interpolates) return entry.value;
    try {
      const plain = isEncrypted ? decrypt(entry.value, root, options, compilation.environment.files) : entry.value;
      const value = interpolate(plain, search);
      if (plain !== entry.value) compilation.watcher?.decrypted(entry.value, value);
      return value;
    } catch (error) {
      throw error instanceof DiagnosticError ? error.locate(file.placeOf(root), 'in the value') : error;
    }
  };
  return { location, file, find };
}

function functionSource(
  { compilation, level, module, options }: SourceSettings,
  location: Location | undefined,
): DataSource {
  const { kind, backend } = level;
  const given = location ? options.copy().set(location.kind, location.text) : options;
  const cache = new Hash();
  const answers = new Map<string, Value | undefined>();

  const ask = (search: Search, question: string, ...first: Value[]): Value | undefined => {
    if (answers.has(question)) return answers.get(question);
    if (!compilation.hasFunction(backend)) {
      throw problem(
        'unknown-hiera-backend',
        `Cannot find the ${kind} function '${backend}' of the level '${level.name}'`,
      );
    }
    // It is given its file's path, and can ask for the environment's name.
    compilation.environment.note(THE_PLACE);
    const args = kind === 'v4_data_hash' ? [] : [...first, given, new LookupContext(search, module, cache)];
    let answer: Value | undefined;
    try {
      answer = search.call.scope.callFunction(backend, args, search.call.span);
    } catch (error) {
      if (!(error instanceof NotFound)) throw error;
    }
    answers.set(question, answer);
    return answer;
  };

  const checked = (value: Value | undefined, key: string): Value | undefined => {
    if (value === undefined || T.richData.isInstance(value)) return value;
    throw problem('bad-hiera-value', `The value of '${key}' from '${backend}' ${describeMismatch(T.richData, value)}`);
  };

  const find = (search: Search, { text, root, path }: LookupKey): Value | undefined => {
    if (kind === 'lookup_key') return checked(ask(search, root, root), root);
    if (kind === 'data_dig') {
      const leaf = checked(ask(search, text, [root, ...path]), text);
      return leaf === undefined ? undefined : bury(leaf, path);
    }
    const data = ask(search, '');
    if (data === undefined) return undefined;
    if (!(data instanceof Hash))
      throw problem('bad-hiera-data', `The ${kind} function '${backend}' must return a Hash`);
    const value = checked(data.get(root), root);
    return value === undefined ? undefined : interpolate(value, search);
  };
  return { location, find };
}

export function openSource(settings: SourceSettings, location: Location | undefined): DataSource {
  const { compilation, level, module, options } = settings;
  const { files } = compilation.environment;
  if (location?.kind === 'path' && files.fingerprint(location.text) === undefined) return { location };
  const isEncrypted = level.kind === 'lookup_key' && level.backend === 'eyaml_lookup_key';
  const reader = isEncrypted ? readYamlData : level.kind === 'data_hash' && DATA_READERS.get(level.backend);
  if (!reader) return functionSource(settings, location);
  if (location?.kind !== 'path') {
    const message = `The level '${level.name}' needs one of path, paths, glob, globs or mapped_paths for ${level.backend}`;
    throw problem('bad-hiera-config', message);
  }
  if (!isEncrypted && options.size > 0) {
    throw problem('bad-hiera-config', `The level '${level.name}' gives options to ${level.backend}, which takes none`);
  }
  const file = files.read(location.text, reader)!;
  checkShape(compilation, file, isEncrypted ? undefined : module);
  return fileSource(settings, location, file, isEncrypted);
}
