/** A list of levels turned into files for one node. It is worked out again only if a variable that it read changes. */
import path from 'node:path';
import { glob } from '@bunraku/host';
import {
  majorOf,
  DiagnosticError,
  Hash,
  isArray,
  problem,
  rubyString,
  warningDiagnostic,
  type Place,
  type Value,
} from '@bunraku/values';
import type { Call } from '../call.ts';
import { THE_PLACE } from '../loader/environment.ts';
import type { HieraConfig, Level } from './config.ts';
import { interpolate, readDotted, type Interpolator } from './interpolation.ts';
import { openSource, type DataSource, type Location } from './sources.ts';
import { peekVariable, reportUndefined } from './variables.ts';

export interface ResolvedLevel {
  readonly level: Level;
  readonly sources: readonly DataSource[];
}

/** These cannot be assigned or hidden. */
const CONSTANTS = new Set(['facts', 'trusted', 'server_facts']);

/** `home` is the folder of the level's configuration. */
function locationsOf(level: Level, home: string, call: Call, variables: Interpolator): (Location | undefined)[] {
  const { locations, extension = '' } = level;
  if (locations.kind === 'none') return [undefined];
  const expand = (pattern: string, from = variables): string => interpolate(pattern, from) as string;
  if (locations.kind === 'uris') {
    return locations.patterns.map((pattern) => ({ kind: 'uri', text: expand(pattern), pattern }));
  }
  const datadir = expand(level.datadir);
  const fileAt = (pattern: string, from = variables): Location => {
    const relative = expand(pattern, from);
    const text = path.resolve(datadir, relative.endsWith(extension) ? relative : relative + extension);
    // It may have got there by `..`.
    if (!text.startsWith(`${home}/`)) call.compilation.environment.note(THE_PLACE);
    return { kind: 'path', text, pattern };
  };
  if (locations.kind === 'mapped_paths') {
    const { list, variable, pattern } = locations;
    return itemsOf(readDotted(list, variables), list).map((item) =>
      fileAt(pattern, { ...variables, variable: (name) => (name === variable ? item : variables.variable(name)) }),
    );
  }
  if (locations.kind === 'paths') return locations.patterns.map((pattern) => fileAt(pattern));
  const { files } = call.compilation.environment;
  return locations.patterns.flatMap((pattern) =>
    glob(files, fileAt(pattern).text)
      .filter((found) => files.isFile(found))
      .map((text): Location => ({ kind: 'path', text, pattern })),
  );
}

function itemsOf(list: Value, name: string): readonly Value[] {
  if (list === null || list === '') return [];
  if (typeof list === 'string') return [list];
  if (isArray(list)) return list;
  if (list instanceof Hash) return [...list];
  throw problem(
    'bad-hiera-config',
    `mapped_paths needs '${name}' to be a collection or a string, got ${rubyString(list)}`,
  );
}

export class Hierarchy {
  private resolved: readonly ResolvedLevel[] | undefined;
  /** The keys of every file, or undefined if a function has to be asked. */
  private tables: readonly Hash[] | undefined;
  private variablesRead: (readonly [string, Value | undefined])[] = [];

  constructor(
    /** For people: `environment production`. */
    readonly name: string,
    readonly config: HieraConfig,
    private readonly declared: readonly Level[],
    private readonly module?: string,
  ) {}

  levels(call: Call): readonly ResolvedLevel[] {
    if (this.resolved && this.isCurrent(call)) return this.resolved;
    this.resolved = undefined;
    this.variablesRead = [];
    const levels = this.declared.map((level) => this.resolve(level, call));
    const present = levels.flatMap(({ sources }) => sources.filter((source) => source.find));
    this.tables = present.every(({ file }) => file) ? present.map(({ file }) => file!.data) : undefined;
    return (this.resolved = levels);
  }

  /** False only if the key is certainly absent. Most class parameters are, so this is the hot path. */
  mayHold(call: Call, key: string): boolean {
    this.levels(call);
    if (!this.tables) return true;
    for (const table of this.tables) if (table.has(key)) return true;
    return false;
  }

  /** The same with more paths before each level's own, for the last argument of Hiera 3's functions. */
  withFirstPaths(first: readonly string[]): Hierarchy {
    const levels = this.declared.map((level): Level => {
      if (level.locations.kind !== 'paths') return level;
      return { ...level, locations: { kind: 'paths', patterns: [...first, ...level.locations.patterns] } };
    });
    return new Hierarchy(this.name, this.config, levels);
  }

  private isCurrent(call: Call): boolean {
    for (const [name, value] of this.variablesRead) if (this.peek(call, name) !== value) return false;
    return true;
  }

  private peek(call: Call, name: string): Value | undefined {
    return peekVariable(call, name, this.config.version === 3);
  }

  private resolve(level: Level, call: Call): ResolvedLevel {
    const variables: Interpolator = {
      variable: (name) => this.read(call, name),
      onUnset: (name) => this.warnOfUnset(call, name, level),
    };
    try {
      const options = level.options.size === 0 ? level.options : (interpolate(level.options, variables) as Hash);
      const settings = { compilation: call.compilation, level, module: this.module, options };
      const locations = locationsOf(level, path.dirname(this.config.file), call, variables);
      return { level, sources: locations.map((location) => openSource(settings, location)) };
    } catch (error) {
      throw error instanceof DiagnosticError ? error.locate({ file: this.config.file }) : error;
    }
  }

  private placeOfVariable(name: string): Place {
    return this.config.placeOf(`%{${name}`);
  }

  private read(call: Call, name: string): Value | undefined {
    const value = this.peek(call, name);
    const isSettled = value !== undefined && (name.startsWith('::') || CONSTANTS.has(name));
    if (!isSettled && !this.variablesRead.some(([known]) => known === name)) this.variablesRead.push([name, value]);
    const { includeLegacyFacts, puppetVersion } = call.compilation.settings;
    if (value === undefined && includeLegacyFacts) {
      reportUndefined(call.compilation, name, this.placeOfVariable(name), majorOf(puppetVersion) < 8);
    }
    return value;
  }

  /** Without legacy facts a path such as `%{::osfamily}.yaml` quietly stops matching. Puppet 8 does not fail on it. */
  private warnOfUnset({ compilation }: Call, name: string, level: Level): void {
    const isLegacyForm = !/^(?:::)?(?:facts\.[^.]*\.|trusted\.|server_facts\.)/.test(name);
    const key = `${this.config.file}:${name}`;
    if (compilation.settings.includeLegacyFacts || !isLegacyForm) return;
    const message = `The level '${level.name}' uses %{${name}}, which is not set, so its data may be missed`;
    const hint = 'With include_legacy_facts off, use a structured fact, such as %{facts.os.family} for %{osfamily}.';
    compilation.warnOnce(
      key,
      warningDiagnostic('unset-hierarchy-variable', message, { at: this.placeOfVariable(name), hint }),
    );
  }
}
