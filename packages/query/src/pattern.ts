/** PostgreSQL's "advanced" regular expressions, which are those of PuppetDB's `~`, as JavaScript's. */
import { keepWithin, refusal } from './limits.ts';

const WORD = String.raw`\p{Alphabetic}\p{Nd}_`;
const [AFTER_WORD, NOT_AFTER_WORD, BEFORE_WORD, NOT_BEFORE_WORD] = ['<=', '<!', '=', '!'].map(
  (look) => `(?${look}[${WORD}])`,
);
const [WORD_START, WORD_END] = [`${NOT_AFTER_WORD}${BEFORE_WORD}`, `${AFTER_WORD}${NOT_BEFORE_WORD}`];
const MAX_BOUND = 255;

const CLASSES = new Map(
  Object.entries({
    alnum: String.raw`\p{Alphabetic}\p{Nd}`,
    alpha: String.raw`\p{Alphabetic}`,
    ascii: String.raw`\x00-\x7f`,
    blank: String.raw` \t`,
    cntrl: String.raw`\p{Cc}`,
    digit: '0-9',
    graph: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}`,
    lower: String.raw`\p{Lowercase}`,
    print: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Zs}`,
    punct: String.raw`\p{P}\p{S}`,
    space: String.raw`\s`,
    upper: String.raw`\p{Uppercase}`,
    word: WORD,
    xdigit: '0-9A-Fa-f',
  }),
);
const SHORTHANDS: Readonly<Record<string, string>> = { d: '0-9', s: '\\s', w: WORD, D: '\\D', S: '\\S' };
const CHARACTERS: Readonly<Record<string, number>> = { a: 7, b: 8, B: 92, e: 27, f: 12, n: 10, r: 13, t: 9, v: 11 };
const CONSTRAINTS: Readonly<Record<string, string>> = {
  '\\A': '^',
  '\\Z': '$',
  '\\m': WORD_START,
  '\\M': WORD_END,
  '[[:<:]]': WORD_START,
  '[[:>:]]': WORD_END,
  '\\y': `(?:${WORD_START}|${WORD_END})`,
  '\\Y': `(?:${AFTER_WORD}${BEFORE_WORD}|${NOT_AFTER_WORD}${NOT_BEFORE_WORD})`,
};

const literal = (code: number): string => `\\u{${code.toString(16)}}`;

class Translator {
  private at = 0;
  private options = '';
  private groups = 0;
  private readonly closed = new Set<number>();
  /** Each is the number of a group that captures, or what else it is. */
  private readonly open: (number | 'plain' | 'look')[] = [];

  constructor(private readonly pattern: string) {}

  translate(): RegExp {
    this.options = this.take(/\*\*\*=/y) ? 'q' : (this.take(/(?:\*\*\*:)?(?:\(\?([a-z]+)\))?/y)![1] ?? '');
    const unknown = /[^cimnpqstwx]/.exec(this.options);
    if (unknown) this.fail(`the option '${unknown[0]}' is not supported`);
    let source = '';
    while (this.more()) source += this.options.includes('q') ? literal(this.character()) : this.piece();
    if (this.open.length > 0) this.fail("a '(' is not closed");
    return new RegExp(source, this.last('ic') === 'i' ? 'isu' : 'su');
  }

  private last(options: string): string {
    return [...this.options].findLast((option) => options.includes(option)) ?? '';
  }

  private more(): boolean {
    if (this.last('xt') === 'x' && !this.options.includes('q')) this.take(/(?:\s|#[^\n]*)+/y);
    return this.at < this.pattern.length;
  }

  private get stopsAtLines(): boolean {
    return /[mnp]/.test(this.last('mnpws'));
  }

  private piece(): string {
    if (this.take(/\(\?#[^)]*\)?/y)) return '';
    if (this.take(/\|/y)) return '|';
    const byLine = /[mnw]/.test(this.last('mnpws'));
    if (this.take(/\^/y)) return byLine ? '(?<![^\\n])' : '^';
    if (this.take(/\$/y)) return byLine ? '(?![^\\n])' : '$';
    const constraint = this.take(/\\[AZmMyY]|\[\[:[<>]:\]\]/y);
    if (constraint) return CONSTRAINTS[constraint[0]]!;
    const opening = this.take(/\((\?:|\?<?[=!])?/y);
    if (opening) return this.openGroup(opening[1]);
    if (!this.take(/\)/y)) return this.atom() + this.quantifier();
    const group = this.open.pop() ?? this.fail("a ')' has no '('");
    if (typeof group === 'number') this.closed.add(group);
    return group === 'look' ? ')' : `)${this.quantifier()}`;
  }

  private openGroup(kind: string | undefined): string {
    const captures = kind === undefined && !this.open.includes('look');
    this.open.push(captures ? ++this.groups : (kind ?? '?:') === '?:' ? 'plain' : 'look');
    return captures ? '(' : `(${kind ?? '?:'}`;
  }

  private atom(): string {
    if (this.take(/[*+?]|\{\d/y)) this.fail('a quantifier has nothing to repeat');
    if (this.take(/\./y)) return this.stopsAtLines ? '[^\\n]' : '.';
    if (this.take(/\[/y)) return this.bracket();
    const shorthand = this.take(/\\([dswDSW])/y)?.[1];
    if (shorthand) return shorthand === 'W' ? `[^${WORD}]` : `[${SHORTHANDS[shorthand]}]`;
    const digits = /^\\([1-9]\d*)/.exec(this.pattern.slice(this.at, this.at + 5))?.[1];
    if (digits === undefined || (digits.length > 1 && Number(digits) > this.groups)) return literal(this.escaped());
    if (!this.closed.has(Number(digits))) this.fail(`there is no group ${digits} to refer back to`);
    this.at += digits.length + 1;
    return `(?:\\${digits})`;
  }

  private quantifier(): string {
    this.more();
    const found = this.take(/(?:[*+?]|\{(\d+)(?:,(\d*))?\})\??/y);
    if (!found) return '';
    const [least, most] = [Number(found[1] ?? 0), Number(found[2] || MAX_BOUND)];
    if (least > most || most > MAX_BOUND) this.fail(`a bound must rise, and be at most ${MAX_BOUND}`);
    return found[0];
  }

  private bracket(): string {
    const negated = this.take(/\^/y) !== undefined;
    let members = negated && this.stopsAtLines ? '\\n' : '';
    let nonWord = false;
    do {
      if (this.take(/\\W/y)) nonWord = true;
      else members += this.member();
    } while (!this.take(/\]/y));
    if (!nonWord) return `[${negated ? '^' : ''}${members}]`;
    return negated ? `(?:${BEFORE_WORD}[^${members}])` : `(?:[${members}]|[^${WORD}])`;
  }

  private member(): string {
    const named = this.take(/\[:(\w*):\]|\\([dswDS])/y);
    if (named) {
      if (this.take(/-(?!\])/y)) this.fail('a range starts with a class');
      return named[2] ? SHORTHANDS[named[2]]! : (CLASSES.get(named[1]!) ?? this.fail(`there is no class ${named[0]}`));
    }
    const from = this.endpoint();
    if (!this.take(/-(?!\])/y)) return literal(from);
    const to = this.endpoint();
    return from <= to ? `${literal(from)}-${literal(to)}` : this.fail('a range runs backwards');
  }

  private endpoint(): number {
    if (this.at >= this.pattern.length) this.fail("a '[' is not closed");
    const element = this.take(/\[([.=])(.)\1\]/suy);
    if (element) return element[2]!.codePointAt(0)!;
    if (this.take(/\[[.=:]/y)) this.fail('a class is not closed, or a collating element has a name');
    return this.escaped();
  }

  /** One character, which may be written as an escape. */
  private escaped(): number {
    if (!this.take(/\\/y)) return this.character();
    if (this.at >= this.pattern.length) this.fail('it ends with a backslash');
    const hex = this.take(/u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]+/y);
    if (hex) {
      const code = Number.parseInt(hex[0].slice(1), 16);
      return code <= 0x10_ff_ff ? code : this.fail(`there is no character \\${hex[0]}`);
    }
    const octal = this.take(/0[0-7]{0,2}|[1-3][0-7]{2}|[1-7][0-7]/y);
    if (octal) return Number.parseInt(octal[0], 8);
    if (this.take(/c(?=.)/sy)) return this.character() % 32;
    const letter = this.take(/[a-zA-Z\d]/y)?.[0];
    if (letter === undefined) return this.character();
    return CHARACTERS[letter] ?? this.fail(`there is no escape \\${letter}`);
  }

  private character(): number {
    return this.take(/./suy)![0].codePointAt(0)!;
  }

  private take(expected: RegExp): RegExpExecArray | undefined {
    expected.lastIndex = this.at;
    const found = expected.exec(this.pattern) ?? undefined;
    if (found) this.at = expected.lastIndex;
    return found;
  }

  private fail(reason: string): never {
    throw refusal(`The pattern '${this.pattern}' is not a valid regular expression: ${reason}`);
  }
}

export function toRegExp(pattern: string): RegExp {
  keepWithin('patternLength', pattern.length, 'The length of a pattern');
  return new Translator(pattern).translate();
}
