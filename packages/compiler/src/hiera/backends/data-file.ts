/** A data file, parsed once and shared between compiles. */
import type { FileReader, Host } from '@bunraku/host';
import { Hash, parseJson, problem, T, type Place, type Source, type Value } from '@bunraku/values';
import { parseHocon } from '@bunraku/values/hocon';
import { readYamlDocument, type Surprise, type TopLevelKey } from '@bunraku/values/yaml';
import { hasInterpolation } from '../interpolation.ts';

export interface DataEntry {
  readonly value: Value;
  /** Most values hold no `%{`, and are handed out as they are. */
  readonly interpolates: boolean;
  readonly octals: readonly Surprise[];
}

export class DataFile {
  readonly data: Hash;
  /** The file holds something, but not a hash. */
  readonly isMisshapen: boolean;
  private readonly entries = new Map<string, DataEntry>();
  private readonly foreignKeys = new Map<string, Value | undefined>();

  constructor(
    readonly source: Source,
    content: Value,
    private readonly keys?: ReadonlyMap<Value, TopLevelKey>,
  ) {
    this.data = content instanceof Hash ? content : Hash.EMPTY;
    this.isMisshapen = !(content instanceof Hash) && content !== null && content !== false;
  }

  /** A value is checked on first use, so that a broken one harms only those who ask for it. */
  entry(key: string): DataEntry | undefined {
    const value = this.data.get(key);
    if (value === undefined) return undefined;
    let entry = this.entries.get(key);
    if (!entry) this.entries.set(key, (entry = this.checked(key, value)));
    return entry;
  }

  placeOf(key: string): Place {
    const { path: file, text } = this.source;
    const offset = this.keys?.get(key)?.offset ?? text.indexOf(JSON.stringify(key));
    return offset === -1 ? { file } : { file, line: this.source.lineAt(offset) };
  }

  /** The first key that no lookup can reach if this file is the data of `module`. */
  foreignKey(module: string): Value | undefined {
    if (!this.foreignKeys.has(module)) {
      const isOwn = (key: Value): boolean => typeof key === 'string' && key.startsWith(`${module}::`);
      const foreign = [...this.data.keys()].find((key) => key !== 'lookup_options' && !isOwn(key));
      this.foreignKeys.set(module, foreign);
    }
    return this.foreignKeys.get(module);
  }

  private checked(key: string, value: Value): DataEntry {
    const surprises = this.keys?.get(key)?.surprises ?? [];
    const symbol = surprises.find(({ kind }) => kind === 'symbol');
    if (symbol) {
      throw problem('bad-hiera-value', `The value of '${key}' holds a Ruby symbol, which is not a Puppet value`, {
        at: { file: this.source.path, line: this.source.lineAt(symbol.span.offset) },
        hint: 'Text that starts with a colon needs quotes.',
      });
    }
    if (!T.richData.isInstance(value)) {
      throw problem('bad-hiera-value', `The value of '${key}' has a hash key that is neither text nor a number`, {
        at: this.placeOf(key),
        hint: 'As keys, yes, no, on, off, true, false and null need quotes.',
      });
    }
    return { value, interpolates: hasInterpolation(value), octals: surprises };
  }
}

export function readYamlData(path: string, host: Host): DataFile {
  const source = host.readSource(path);
  const { value, keys } = readYamlDocument(source);
  return new DataFile(source, value, keys);
}

function readJsonData(path: string, host: Host): DataFile {
  const source = host.readSource(path);
  const value = parseJson(source);
  if (value instanceof Hash) return new DataFile(source, value);
  throw problem('bad-hiera-data', 'A JSON data file must hold an object', { at: { file: path } });
}

function readHoconData(path: string, host: Host): DataFile {
  const source = host.readSource(path);
  return new DataFile(source, parseHocon(source));
}

/** The built-in `data_hash` functions. */
export const DATA_READERS: ReadonlyMap<string, FileReader<DataFile>> = new Map([
  ['yaml_data', readYamlData],
  ['json_data', readJsonData],
  ['hocon_data', readHoconData],
]);
