/** `lookup_options`: how the keys that it names, or matches, are merged and converted. */
import {
  DataType,
  DiagnosticError,
  Hash,
  isArray,
  newInstance,
  problem,
  Regexp,
  stringify,
  type Value,
} from '@bunraku/values';
import type { CompilationView } from '../call.ts';

export class LookupOptions {
  static readonly NONE = new LookupOptions(Hash.EMPTY);

  private readonly patterns: readonly (readonly [Regexp, Value])[];

  private constructor(private readonly table: Hash) {
    this.patterns = [...table].flatMap(([key, options]) =>
      typeof key === 'string' && key.startsWith('^') ? [[Regexp.of(key), options] as const] : [],
    );
  }

  /** These options over those that a lower layer holds. A module's may name only its own keys. */
  over(lower: Value | undefined, module?: string): LookupOptions {
    if (lower === undefined || lower === null) return this;
    if (!(lower instanceof Hash)) throw problem('bad-lookup-options', 'The value of lookup_options must be a hash');
    for (const key of module === undefined ? [] : lower.keys()) {
      if (stringify(key).replace(/^\^/, '').startsWith(`${module}::`)) continue;
      const message = `The lookup_options of module ${module} name '${stringify(key)}', which does not start with '${module}::'`;
      throw problem('bad-lookup-options', message);
    }
    return new LookupOptions(lower.merge(this.table));
  }

  /** An exact key wins, then the first pattern. */
  forKey(key: string): Hash {
    const options = this.table.get(key) ?? this.patterns.find(([pattern]) => pattern.test(key))?.[1] ?? Hash.EMPTY;
    if (options instanceof Hash) return options;
    // Ruby indexes a string by substring, so Puppet finds no option in `key: deep` and carries on.
    if (typeof options === 'string') return Hash.EMPTY;
    throw problem('bad-lookup-options', `The lookup_options for '${key}' must be a hash`);
  }
}

/** Applies `convert_to`: a type, or a type and further arguments for its `new`. */
export function convert(compilation: CompilationView, key: string, value: Value, conversion: Value): Value {
  const [named = null, ...args] = isArray(conversion) ? conversion : [conversion];
  try {
    const type = named instanceof DataType ? named : compilation.parseType(stringify(named));
    return newInstance(type, [value, ...args]);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    throw problem('bad-conversion', `The convert_to option of '${key}' failed: ${error.message}`);
  }
}
