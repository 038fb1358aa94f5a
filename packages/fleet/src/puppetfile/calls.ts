/** Reads a Puppetfile as the calls that Ruby would make. */
import type { DiagnosticError, Place, Source } from '@bunraku/values';
import { NOT_RUN, placeAt, refusal, Tokens, type Token } from './tokens.ts';

export type Options = ReadonlyMap<string, Argument>;
export type Argument = string | boolean | null | { readonly symbol: string } | Options;

export interface Call {
  readonly name: 'mod' | 'forge' | 'moduledir';
  readonly args: readonly Argument[];
  readonly at: Place;
}

const MAX_DEPTH = 32;
const MAX_TEXT_LENGTH = 65_536;
const CALLS = ['mod', 'forge', 'moduledir'] as const;

class Reader {
  private readonly tokens: Tokens;
  private readonly variables = new Map<string, Argument>([
    ['true', true],
    ['false', false],
    ['nil', null],
  ]);
  private depth = 0;
  /** Whether the last string had a colon after it, as in `"git": …`. */
  private isLabel = false;

  constructor(
    source: Source,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    this.tokens = new Tokens(source);
  }

  *calls(): Generator<Call> {
    const { tokens } = this;
    for (tokens.skipBreaks(); tokens.peek().kind !== 'end'; tokens.skipBreaks()) {
      const first = tokens.next();
      if (first.kind !== 'name') throw this.unexpected(first, 'Does the line above lack its comma?');
      const name = CALLS.find((known) => known === first.text);
      if (tokens.accept('=')) this.variables.set(first.text, this.continued());
      else if (!name) throw this.refuse(first, `'${first.text}' is not supported in a Puppetfile`, NOT_RUN);
      else yield { name, args: this.list(tokens.accept('(') ? ')' : undefined), at: this.placeOf(first) };
      if (!['break', 'end'].includes(tokens.peek().kind)) throw this.unexpected(tokens.peek(), NOT_RUN);
    }
  }

  /** Values and then pairs, up to `closer`, or without one for as long as there are commas. */
  private list(closer: string | undefined): Argument[] {
    const { tokens } = this;
    const values: Argument[] = [];
    const pairs = new Map<string, Argument>();
    do {
      if (closer || values.length + pairs.size > 0) tokens.skipBreaks();
      if (closer && tokens.accept(closer)) return pairs.size > 0 ? [...values, pairs] : values;
      const first = tokens.peek();
      const value = first.kind === 'label' ? tokens.next().text : this.value();
      if (first.kind === 'label' || this.isLabel || tokens.accept('=>')) {
        const key = typeof value === 'object' && value && 'symbol' in value ? value.symbol : value;
        if (typeof key !== 'string') throw this.unexpected(first);
        this.isLabel = false;
        pairs.set(key, this.continued());
      } else if (pairs.size > 0) throw this.unexpected(first);
      else values.push(value);
    } while (tokens.accept(','));
    if (closer) this.close(closer);
    return pairs.size > 0 ? [...values, pairs] : values;
  }

  private close(mark: string): void {
    this.tokens.skipBreaks();
    if (!this.tokens.accept(mark)) throw this.unexpected(this.tokens.peek(), `Expected '${mark}'.`);
  }

  /** A value that may begin on a later line. */
  private continued(): Argument {
    this.tokens.skipBreaks();
    return this.value();
  }

  private value(): Argument {
    const first = this.tokens.peek();
    if (++this.depth > MAX_DEPTH) throw this.refuse(first, `This is nested more than ${MAX_DEPTH} deep`);
    let value = this.term();
    while (!this.isLabel && this.tokens.accept('+')) {
      this.tokens.skipBreaks();
      const more = this.term();
      if (typeof value !== 'string' || typeof more !== 'string') throw this.refuse(first, 'Only text can be joined');
      value = this.bounded(value + more, first);
    }
    const other = !this.isLabel && this.tokens.accept('||') ? this.continued() : value;
    this.depth--;
    return value === null || value === false ? other : value;
  }

  private term(): Argument {
    const { tokens } = this;
    if (tokens.accept('{')) return this.hash();
    const token = tokens.next();
    if (token.kind === 'symbol') return { symbol: token.text };
    if (token.kind === 'string') return this.string(token);
    if (token.kind !== 'name') throw this.unexpected(token, 'Is there a comma too many?');
    if (token.text === 'ENV') return this.fromEnvironment(token);
    if (this.variables.has(token.text)) return this.variables.get(token.text)!;
    if (token.text === 'mod') throw this.unexpected(token, 'Does the line above end in a comma too many?');
    throw this.refuse(token, `'${token.text}' is not a variable`, NOT_RUN);
  }

  private hash(): Options {
    const first = this.tokens.peek();
    const [pairs = new Map(), ...others] = this.list('}');
    if (pairs instanceof Map && others.length === 0) return pairs as Options;
    throw this.unexpected(first);
  }

  private string(opening: Token): Argument {
    let length = 0;
    const text = this.tokens.restOfString(opening, () => {
      const value = this.value() ?? '';
      this.close('}');
      if (value instanceof Map) throw this.refuse(opening, 'A hash cannot be put into text');
      const part = typeof value === 'object' ? (value as { symbol: string }).symbol : String(value);
      if ((length += part.length) > MAX_TEXT_LENGTH) throw this.tooLong(opening);
      return part;
    });
    this.isLabel = this.tokens.acceptColon();
    return this.tokens.source.text[opening.offset] === ':' ? { symbol: text } : text;
  }

  /** `ENV['NAME']`, or `ENV.fetch('NAME')` with or without a default. */
  private fromEnvironment(start: Token): Argument {
    const { tokens } = this;
    const isIndexed = tokens.accept('[');
    if (!isIndexed && !(tokens.accept('.') && tokens.next().text === 'fetch' && tokens.accept('('))) {
      throw this.refuse(start, "Only ENV['NAME'] and ENV.fetch('NAME') are supported");
    }
    const [name, fallback = isIndexed ? null : undefined] = this.list(isIndexed ? ']' : ')');
    if (typeof name !== 'string') throw this.refuse(start, 'ENV takes the name of a variable');
    const value = Object.hasOwn(this.environment, name) ? this.environment[name] : fallback;
    if (value === undefined) throw this.refuse(start, `The environment variable ${name} is not set`);
    return value;
  }

  private bounded(text: string, at: Token): string {
    if (text.length > MAX_TEXT_LENGTH) throw this.tooLong(at);
    return text;
  }

  private tooLong(at: Token): DiagnosticError {
    return this.refuse(at, `This text is longer than ${MAX_TEXT_LENGTH} characters`);
  }

  private placeOf({ offset }: Token): Place {
    return placeAt(this.tokens.source, offset);
  }

  private refuse(token: Token, message: string, hint?: string): DiagnosticError {
    return refusal(this.placeOf(token), message, hint);
  }

  private unexpected(token: Token, hint?: string): DiagnosticError {
    const words = { end: 'end of the file', break: 'end of the line', string: 'text' };
    const what = words[token.kind as keyof typeof words] ?? `'${token.text}'`;
    return this.refuse(token, `Unexpected ${what}`, hint);
  }
}

export const readCalls = (source: Source, environment: NodeJS.ProcessEnv): Iterable<Call> =>
  new Reader(source, environment).calls();
