import { messageOf, problem, Regexp, type DiagnosticError, type Log } from '@bunraku/values';
import { flag, invalid, list, numeric, oneOf } from './attributes.ts';
import type { Resource } from './provider.ts';

export type Presence = 'present' | 'absent';

/** The readers of `attributes.ts` for one resource, with the checks that records and system tools call for. */
export class ParameterReader {
  constructor(readonly resource: Resource) {}

  has(name: string): boolean {
    return this.resource.parameters.has(name);
  }

  invalid(name: string, reason: string): DiagnosticError {
    return problem('invalid-value', `Parameter ${name}: ${reason}`);
  }

  missing(name: string): never {
    throw problem('missing-parameter', `${name} is a required attribute`);
  }

  /** Of an array, the first element. */
  text(name: string): string | undefined {
    return list(this.resource, name)[0];
  }

  /** Undefined when the parameter is not given, which differs from an empty list. */
  texts(name: string): string[] | undefined {
    return this.has(name) ? list(this.resource, name) : undefined;
  }

  /** `expected` completes "must be …". */
  matching(name: string, pattern: RegExp, expected: string): string | undefined {
    return this.allMatching(name, pattern, expected)?.[0];
  }

  allMatching(name: string, pattern: RegExp, expected: string): string[] | undefined {
    const texts = this.texts(name);
    if (texts?.some((text) => !pattern.test(text))) throw invalid(this.resource, name, expected);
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
    return numeric(this.resource, name, { whole: true });
  }

  flag(name: string): boolean | undefined {
    return flag(this.resource, name);
  }

  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    return oneOf(this.resource, name, choices);
  }

  pattern(name: string): Regexp | undefined {
    const value = this.resource.parameters.get(name);
    if (value === undefined || value instanceof Regexp) return value;
    const source = this.text(name) ?? '';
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
}
