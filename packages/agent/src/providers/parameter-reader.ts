import {
  flatten,
  isArray,
  isNumeric,
  messageOf,
  problem,
  Regexp,
  stringify,
  type DiagnosticError,
  type Log,
  type Value,
} from '@bunraku/values';
import type { Resource } from './provider.ts';

export type Presence = 'present' | 'absent';

const FLAGS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
]);

/** Reads a resource's parameters as the types that a provider works with, and words what is wrong with them. */
export class ParameterReader {
  constructor(readonly resource: Resource) {}

  has(name: string): boolean {
    return this.resource.parameters.has(name);
  }

  invalid(name: string, reason: string): DiagnosticError {
    return problem('invalid-parameter', `Parameter ${name} failed on ${this.resource.ref}: ${reason}`);
  }

  missing(name: string): never {
    throw problem('missing-parameter', `Validation of ${this.resource.ref} failed: ${name} is a required attribute`);
  }

  /** Of an array, the first element. */
  text(name: string): string | undefined {
    const value = this.resource.parameters.get(name);
    const first = isArray(value) ? flatten(value)[0] : value;
    return first === undefined || first === null ? undefined : this.asText(name, first);
  }

  /** A lone value counts as a list of one. */
  texts(name: string): string[] | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined) return undefined;
    return flatten(value).flatMap((item) => (item === null ? [] : this.asText(name, item)));
  }

  /** `expected` completes "expects …". */
  matching(name: string, pattern: RegExp, expected: string): string | undefined {
    return this.allMatching(name, pattern, expected)?.[0];
  }

  allMatching(name: string, pattern: RegExp, expected: string): string[] | undefined {
    const texts = this.texts(name);
    const wrong = texts?.find((text) => !pattern.test(text));
    if (wrong !== undefined) throw this.unexpected(name, expected, wrong);
    return texts;
  }

  /** Text that becomes part of one line of a file, where a line break would smuggle in another record. */
  singleLine(name: string): string | undefined {
    return this.matching(name, /^[^\r\n]*$/, 'text without a line break');
  }

  /** A name that is handed to a tool, which must not take it for an option. */
  operand(name: string): string {
    return this.matching(name, /^[^-\r\n][^\r\n]*$/, "a name that does not start with '-'") ?? this.missing(name);
  }

  absolutePath(name: string): string | undefined {
    return this.matching(name, /^\//, 'a fully qualified path');
  }

  integer(name: string): number | undefined {
    const text = this.matching(name, /^-?\d+$/, 'a whole number');
    return text === undefined ? undefined : Number(text);
  }

  flag(name: string): boolean | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const flag = FLAGS.get(text.toLowerCase());
    if (flag === undefined) throw this.unexpected(name, 'true or false', text);
    return flag;
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const choice = choices.find((it) => it === text);
    if (choice === undefined) throw this.unexpected(name, `one of ${choices.join(', ')}`, text);
    return choice;
  }

  pattern(name: string): Regexp | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined || value instanceof Regexp) return value;
    const source = this.asText(name, value);
    try {
      return Regexp.of(source);
    } catch (error) {
      throw this.invalid(name, messageOf(error));
    }
  }

  /** Without `ensure`, setting any of the type's `properties` means `present`, and otherwise nothing is managed. */
  presence(properties: readonly string[]): Presence | undefined {
    const implied = properties.some((name) => this.has(name)) ? 'present' : undefined;
    return this.choice('ensure', ['present', 'absent']) ?? implied;
  }

  /** Puppet accepts attributes that a provider has no use for, so modules set them; we say that they do nothing. */
  warnOfUnused(names: readonly string[], provider: string, log: Log): void {
    for (const name of names) {
      if ((this.resource.parameters.get(name) ?? false) === false) continue;
      log({ level: 'warning', message: `${this.resource.ref}: '${name}' has no effect with the ${provider} provider` });
    }
  }

  private asText(name: string, value: Value): string {
    if (typeof value === 'string') return value;
    if (typeof value === 'boolean' || isNumeric(value)) return stringify(value);
    throw this.unexpected(name, 'a string', stringify(value));
  }

  private unexpected(name: string, expected: string, found: string): DiagnosticError {
    const shown = this.resource.sensitive.has(name) ? '[redacted]' : JSON.stringify(found);
    return this.invalid(name, `expects ${expected}, got ${shown}`);
  }
}
