// Reads a resource's parameters as the types that providers work with. A bad value throws, and is named unless secret.
// Puppet checks some attributes and takes others as they come, so there are two families: `text`, `texts` and
// `alternatives` are lenient, and the rest refuse what Puppet's checks do.
import { nativeSchema } from '@bunraku/catalog';
import { Binary, flatten, Float, inspect, isArray, isInteger, messageOf, problem, Regexp } from '@bunraku/values';
import { Sensitive, stringify, type DiagnosticError, type Log, type Value } from '@bunraku/values';
import type { Resource } from './provider.ts';

export type Presence = 'present' | 'absent';

const ANYTHING = /^/;
const BOOLEANS = ['true', 'false'];
const FLAGS = [...BOOLEANS, 'yes', 'no'];
const WHOLE_NUMBER = /^-?(0[0-7]*|[1-9]\d*)$/;

const bare = (value: Value): Value => (value instanceof Sensitive ? bare(value.value) : value);

function scalarText(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  if (value instanceof Binary) return Buffer.from(value.bytes).toString();
  return typeof value === 'boolean' || isInteger(value) || value instanceof Float ? stringify(value) : undefined;
}

/** Puppet reads digits with Ruby's `Integer()`, for which a leading zero means octal. */
export const wholeNumber = (text: string): number | undefined =>
  WHOLE_NUMBER.test(text) ? Number.parseInt(text, /^-?0/.test(text) ? 8 : 10) : undefined;

/** A user's or group's name, or its number in decimal. */
export const accountOf = (text: string): string => String(wholeNumber(text) ?? text);

export class ParameterReader {
  constructor(readonly resource: Resource) {}

  has(name: string): boolean {
    return this.resource.parameters.has(name);
  }

  /** Puppet tests most attributes for truth, so `false` leaves one unmanaged, as does a list of no values. */
  isSet(name: string): boolean {
    const value = this.resource.parameters.get(name);
    return ((isArray(value) ? value[0] : value) ?? false) !== false;
  }

  invalid(name: string, reason: string): DiagnosticError {
    return problem('invalid-value', `Parameter ${name}: ${reason}`);
  }

  /** `expected` completes "must be …". */
  unexpected(name: string, expected: string): DiagnosticError {
    const { parameters, sensitive } = this.resource;
    const shown = sensitive.has(name) ? '[redacted]' : inspect(parameters.get(name) ?? null);
    return problem('invalid-value', `Parameter ${name} must be ${expected}, not ${shown}`);
  }

  missing(name: string): never {
    throw problem('missing-parameter', `${name} is a required attribute`);
  }

  /** Undefined when the parameter is not given, which differs from an empty list. */
  texts(name: string): string[] | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined) return undefined;
    if (typeof value === 'string') return [value];
    const items = flatten(value).filter((item) => item !== null);
    return items.map((item) => this.textOf(name, item));
  }

  /** A property's values: any of them will do, and the first is the one that is set. */
  alternatives(name: string): string[] {
    return this.isSet(name) ? this.texts(name)! : [];
  }

  text(name: string): string | undefined {
    return this.has(name) ? this.only(name, this.alternatives(name)) : undefined;
  }

  /** One value or a flat list of them, each of which matches. */
  allMatching(name: string, pattern: RegExp, expected: string): string[] | undefined {
    const texts = this.itemsOf(name)?.map((item) => this.textOf(name, item));
    return this.checked(name, texts, pattern, expected);
  }

  matching(name: string, pattern: RegExp, expected: string): string | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined || (typeof value === 'string' && pattern.test(value))) return value;
    this.refuseList(name);
    return this.only(name, this.allMatching(name, pattern, expected));
  }

  checked<Texts extends string[] | undefined>(name: string, texts: Texts, pattern: RegExp, expected: string): Texts {
    if (texts?.some((text) => !pattern.test(text))) throw this.unexpected(name, expected);
    return texts;
  }

  /** As `allMatching`, where a number or a boolean will not do. */
  strings(name: string, pattern = ANYTHING, expected = 'a string'): string[] | undefined {
    if (!this.has(name)) return undefined;
    if (this.itemsOf(name)?.some((item) => typeof bare(item) !== 'string')) throw this.unexpected(name, expected);
    return this.allMatching(name, pattern, expected);
  }

  string(name: string, pattern = ANYTHING, expected?: string): string | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined || (typeof value === 'string' && pattern.test(value))) return value;
    this.refuseList(name);
    return this.only(name, this.strings(name, pattern, expected));
  }

  /** The folders of a list, each of whose strings may hold several with colons between. */
  searchPath(name: string): string[] | undefined {
    if (flatten(this.resource.parameters.get(name) ?? []).some((item) => typeof bare(item) !== 'string')) {
      throw this.unexpected(name, 'a string or an array of strings');
    }
    return this.texts(name)?.flatMap((entry) => entry.split(':'));
  }

  /** Text that becomes part of one line of a file, where a line break would smuggle in another record. */
  singleLine(name: string): string | undefined {
    return this.only(name, this.checked(name, this.texts(name), /^[^\r\n]*$/, 'text without a line break'));
  }

  /** A name that is handed to a tool, which must not take it for an option. */
  operand(name: string): string {
    const names = this.checked(
      name,
      this.alternatives(name),
      /^[^-\r\n][^\r\n]*$/,
      "a name that does not start with '-'",
    );
    return this.only(name, names) ?? this.missing(name);
  }

  absolutePath(name: string): string | undefined {
    return this.string(name, /^\//, 'a fully qualified path');
  }

  /** As `alternatives`. */
  integers(name: string): number[] {
    return this.alternatives(name).map((text) => this.wholeNumberOf(name, text, -Infinity));
  }

  integer(name: string, least = -Infinity): number | undefined {
    const text = this.matching(name, ANYTHING, 'a whole number');
    return text === undefined ? undefined : this.wholeNumberOf(name, text, least);
  }

  /** For the attributes that also take `yes` and `no`. */
  flag(name: string): boolean | undefined {
    const word = this.choice(name, FLAGS);
    return word === undefined ? undefined : word === 'true' || word === 'yes';
  }

  /** For the few that take those in any case. */
  looseFlag(name: string): boolean | undefined {
    const word = this.matching(name, /^(true|false|yes|no)$/i, 'true or false');
    return word === undefined ? undefined : /^[ty]/i.test(word);
  }

  boolean(name: string): boolean | undefined {
    const word = this.choice(name, BOOLEANS);
    return word === undefined ? undefined : word === 'true';
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    if (!this.has(name)) return undefined;
    const value = this.matching(name, ANYTHING, 'one value');
    if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
    throw this.unexpected(name, `one of ${choices.join(', ')}`);
  }

  pattern(name: string): Regexp | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined || value instanceof Regexp) return value;
    const source = this.string(name)!;
    try {
      return Regexp.of(source);
    } catch (error) {
      throw this.invalid(name, messageOf(error));
    }
  }

  /** Undefined without `ensure`. */
  presence(): Presence | undefined {
    const ensure = this.choice('ensure', ['present', 'absent']);
    // An empty list would ask for the other properties only of what exists, which no provider here tells apart.
    if (ensure === undefined && this.has('ensure')) throw this.unexpected('ensure', 'present or absent');
    return ensure;
  }

  /** Without `ensure`, setting one of `properties` means `present`. For those that are `lists`, an empty one counts. */
  impliedPresence(properties: readonly string[], lists: readonly string[] = []): Presence | undefined {
    const isManaged = properties.some((name) => this.isSet(name)) || lists.some((name) => this.has(name));
    return this.presence() ?? (isManaged ? 'present' : undefined);
  }

  /** Puppet accepts attributes that a provider has no use for, so modules set them; we say that they do nothing. */
  warnOfUnused(names: readonly string[], provider: string, log: Log): void {
    for (const name of names) {
      if (!this.isSet(name)) continue;
      log({ level: 'warning', message: `${this.resource.ref}: '${name}' has no effect with the ${provider} provider` });
    }
  }

  private itemsOf(name: string): readonly Value[] | undefined {
    const value = this.resource.parameters.get(name);
    return value === undefined || isArray(value) ? value : [value];
  }

  private textOf(name: string, item: Value): string {
    const text = scalarText(bare(item));
    if (text === undefined) throw this.unexpected(name, 'a string, or a flat array of strings');
    return text;
  }

  private wholeNumberOf(name: string, text: string, least: number): number {
    const number = wholeNumber(text);
    if (number !== undefined && number >= least) return number;
    const limit = least === -Infinity ? '' : ` of at least ${least}`;
    throw this.unexpected(name, /^0\d+$/.test(text) ? 'octal if it starts with 0' : `a whole number${limit}`);
  }

  /** Only a property's value is a list to Puppet. */
  private refuseList(name: string): void {
    if (!isArray(this.resource.parameters.get(name))) return;
    const attribute = nativeSchema(this.resource.type)?.attributes.get(name);
    if (attribute?.kind !== 'property') throw this.unexpected(name, 'a single value');
  }

  private only(name: string, texts: readonly string[] | undefined): string | undefined {
    if (texts && texts.length > 1) throw this.unexpected(name, 'a single value');
    return texts?.[0];
  }
}
