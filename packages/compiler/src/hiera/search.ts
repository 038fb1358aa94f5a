/** One lookup, through the global, environment and module layers. */
import { DiagnosticError, Hash, Sensitive, stringify, warningDiagnostic, type Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { hieraOf, type Hiera } from './hiera.ts';
import type { Hierarchy, ResolvedLevel } from './hierarchy.ts';
import type { Interpolator } from './interpolation.ts';
import { follow, parseKey, type LookupKey } from './key.ts';
import { convert, LookupOptions } from './lookup-options.ts';
import { combine, HASH, strategyFor, type Strategy } from './merge.ts';
import { warnIfOctal } from './octal-warning.ts';
import type { DataSource } from './sources.ts';
import { hideValues } from './trace.ts';
import { peekVariable, reportUndefined } from './variables.ts';

export interface SearchSettings {
  /** These win over data, and over variables in interpolation. */
  readonly overrides?: Hash | undefined;
  /** These are used when data, or variables in interpolation, have nothing. */
  readonly defaults?: Hash | undefined;
  /** How Hiera 3's functions see the global layer: with more paths, with a merge of its own, or as the only one. */
  readonly global?:
    | { readonly layer: Hierarchy; readonly merge: Value | undefined; readonly isAlone: boolean }
    | undefined;
}

const OPTIONS_KEY: LookupKey = { text: 'lookup_options', root: 'lookup_options', path: [], module: undefined };

/** Adds the manifest's place to an error, which may already have one in a data file. */
export const atCall = (error: unknown, { span }: Call): unknown =>
  error instanceof DiagnosticError && span ? error.locate(span, 'looked up') : error;

export class Search implements Interpolator {
  readonly hiera: Hiera;

  constructor(
    readonly call: Call,
    private readonly settings: SearchSettings = {},
  ) {
    this.hiera = hieraOf(call.compilation);
  }

  /** The value of the first name that has one. Without a `merge`, `lookup_options` decides. */
  first(names: readonly string[], merge: Value): Value | undefined {
    const { overrides, defaults } = this.settings;
    for (const name of names) {
      const value = overrides?.has(name) ? overrides.get(name) : this.find(parseKey(name), merge);
      if (value !== undefined) return value;
    }
    return names.map((name) => defaults?.get(name)).find((value) => value !== undefined);
  }

  find(key: LookupKey, merge: Value): Value | undefined {
    if (key.root === OPTIONS_KEY.root) return undefined;
    const options = this.optionsFor(key.module).forKey(key.root);
    const firstStep = this.hiera.trace?.length ?? 0;
    const value = this.hiera.guarded(key.text, () => {
      const strategy = strategyFor(merge ?? options.get('merge') ?? null);
      const mergeFromOptions = merge === null && options.has('merge');
      this.hiera.trace?.push({
        depth: this.hiera.depth,
        kind: 'key',
        key: key.text,
        merge: strategy.name,
        mergeFromOptions,
      });
      const whole = this.inLayers(key, strategy);
      this.warnOfIdleKnockouts(key, strategy, whole);
      const found = follow(whole, key.path, key.text);
      return found === undefined ? follow(this.inFallback(key), key.path, key.text) : found;
    });
    const conversion = options.get('convert_to') ?? null;
    if (value === undefined || conversion === null) return value;
    this.note(`Converted to ${stringify(conversion)}, as lookup_options says`);
    const converted = convert(this.call.compilation, key.text, value, conversion);
    if (converted instanceof Sensitive && this.hiera.trace) hideValues(this.hiera.trace, firstStep);
    return converted;
  }

  optionsFor(module: string | undefined): LookupOptions {
    const { options, layers } = this.hiera;
    let found = options.get(module);
    if (!found) {
      found =
        module === undefined
          ? LookupOptions.NONE.over(this.optionsIn(layers.global)).over(this.optionsIn(layers.environment))
          : this.optionsFor(undefined).over(this.optionsIn(layers.stackFor(module).layers[2]), module);
      options.set(module, found);
    }
    return found;
  }

  note(text: string): void {
    this.hiera.trace?.push({ depth: this.hiera.depth, kind: 'note', text });
  }

  variable(name: string): Value | undefined {
    const { overrides, defaults } = this.settings;
    if (overrides?.has(name)) return overrides.get(name);
    const value = peekVariable(this.call, name, this.hiera.layers.global?.config.version === 3);
    if (value !== undefined) return value;
    reportUndefined(this.call.compilation, name);
    return defaults?.get(name);
  }

  lookup(key: string): Value {
    const value = this.first([key], null);
    return value === undefined ? '' : value;
  }

  onInteger(value: number): void {
    warnIfOctal(this.call.compilation, value);
  }

  private optionsIn(layer: Hierarchy | undefined): Value | undefined {
    if (!layer?.mayHold(this.call, OPTIONS_KEY.root)) return undefined;
    const { hiera } = this;
    const read = (): Value | undefined => new Search(this.call).inLayer(layer, OPTIONS_KEY, HASH);
    return hiera.tracing(undefined, () => hiera.guarded(`lookup_options of ${layer.name}`, read));
  }

  /** A module's `default_hierarchy` has its own `lookup_options`, and ignores the merge that was asked for. */
  private inFallback(key: LookupKey): Value | undefined {
    const { fallback } = this.hiera.layers.stackFor(key.module);
    if (!fallback || this.settings.global?.isAlone) return undefined;
    const options =
      this.hiera.fallbackOptions.get(key.module) ?? LookupOptions.NONE.over(this.optionsIn(fallback), key.module);
    this.hiera.fallbackOptions.set(key.module, options);
    return this.inLayer(fallback, key, strategyFor(options.forKey(key.root).get('merge') ?? null));
  }

  private inLayers(key: LookupKey, strategy: Strategy): Value | undefined {
    const { global } = this.settings;
    const inGlobal = (): Value | undefined => {
      // A lookup made by an interpolation keeps its own merge.
      const merge = this.hiera.depth === 0 ? global!.merge : undefined;
      return this.inLayer(global!.layer, key, merge === undefined ? strategy : strategyFor(merge));
    };
    if (global?.isAlone) return inGlobal();
    const { layers } = this.hiera.layers.stackFor(key.module);
    return combine(strategy, key.root, layers, (layer) =>
      global && layer === layers[0] ? inGlobal() : this.inLayer(layer, key, strategy),
    );
  }

  private inLayer(layer: Hierarchy | undefined, key: LookupKey, strategy: Strategy): Value | undefined {
    const { trace, depth } = this.hiera;
    if (!layer || (!trace && !layer.mayHold(this.call, key.root))) return undefined;
    trace?.push({ depth, kind: 'layer', name: layer.name, config: layer.config.file });
    // Merging within a level first, as Puppet does, decides what a knockout meets.
    return combine(strategy, key.root, layer.levels(this.call), (resolved) => {
      if (resolved.sources.length === 0) this.note(`${resolved.level.name}: nothing matches`);
      return combine(strategy, key.root, resolved.sources, (source) => this.inSource(resolved, source, key));
    });
  }

  private inSource({ level }: ResolvedLevel, source: DataSource, key: LookupKey): Value | undefined {
    const { trace, depth } = this.hiera;
    const position = trace?.length ?? 0;
    const value = source.find?.(this, key);
    const { location, file } = source;
    // Before the steps of the lookups that its value made.
    trace?.splice(position, 0, {
      depth,
      kind: 'source',
      level: level.name,
      location: location?.text ?? `${level.backend}()`,
      pattern: location?.pattern,
      outcome: value !== undefined ? 'found' : source.find ? 'no-key' : 'no-file',
      value,
      place: value === undefined ? undefined : (file?.placeOf(key.root) ?? (location && { file: location.text })),
    });
    return value;
  }

  private warnOfIdleKnockouts({ root }: LookupKey, { deep }: Strategy, value: Value | undefined): void {
    if (!deep || value === undefined) return;
    deep.noteLeftovers(value);
    for (const knockout of deep.idle) {
      const warning = warningDiagnostic('idle-knockout', `The knockout '${knockout}' in '${root}' removed nothing`, {
        at: this.call.span,
        hint: 'A knockout removes array elements, and only from the next level down that has the key.',
      });
      this.call.compilation.warnOnce(`${root}:${knockout}`, warning);
    }
  }
}
