/**
 * Translates the Ruby patterns that modules commonly hold straight into JavaScript's.
 * It declines anything it is not sure of, invalid patterns included; the full converter then decides.
 */

export interface SimplePattern {
  readonly regexp: RegExp;
  /** The translation is right only for ASCII text, because Ruby's `\b`, `(?i)` and `[:alpha:]` know Unicode. */
  readonly needsAscii: boolean;
}

interface Options {
  readonly ignoreCase: boolean;
  readonly dotAll: boolean;
  readonly extended: boolean;
}

const ANCHORS: Readonly<Record<string, string>> = { A: '^', z: '$', Z: '(?=\\n?$)' };
const CONTROLS: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  f: '\f',
  v: '\v',
  a: '\x07',
  e: '\x1b',
};
const SETS: Readonly<Record<string, string>> = {
  d: '\\d',
  D: '\\D',
  w: '\\w',
  W: '\\W',
  s: '\\t-\\r ',
  S: '\\0-\\x08\\x0e-\\x1f!-\\u{10ffff}',
  h: '\\da-fA-F',
};
const POSIX_SETS = new Map([
  ['alnum', '\\da-zA-Z'],
  ['alpha', 'a-zA-Z'],
  ['ascii', '\\0-\\x7f'],
  ['blank', '\\t '],
  ['cntrl', '\\0-\\x1f\\x7f'],
  ['digit', '\\d'],
  ['graph', '!-~'],
  ['lower', 'a-z'],
  ['print', ' -~'],
  ['punct', '!-\\/:-@\\[-`\\{-~'],
  ['space', '\\t-\\r '],
  ['upper', 'A-Z'],
  ['word', '\\w'],
  ['xdigit', '\\da-fA-F'],
]);

const QUANTIFIER = /(?:[*+?]|\{\d+,\d*\})\??|\{\d+\}/y;
const GROUP_OPENER = /\?(?:[:=!]|<[=!])/y;
const OPTIONS = /\?([imx]*)(?:-([imx]*))?([:)])/y;
const POSIX_NAME = /:([a-z]+):\]/y;
const CODE_POINT = /x([0-7][\da-fA-F])|u([\da-fA-F]{4})/y;

const DECLINED = Symbol('declined');

const literal = (character: string): string =>
  /\w/.test(character) ? character : `\\u{${character.codePointAt(0)!.toString(16)}}`;

/** The other case of the letters from `first` to `last`, as members of a class. */
function otherCases(first: string, last: string): string {
  let members = '';
  for (const letter of 'abcdefghijklmnopqrstuvwxyz') {
    const capital = letter.toUpperCase();
    if (letter >= first && letter <= last) members += capital;
    if (capital >= first && capital <= last) members += letter;
  }
  return members;
}

class Translator {
  needsAscii = false;
  private at = 0;

  constructor(private readonly source: string) {}

  pattern(): string {
    const translated = this.alternatives({ ignoreCase: false, dotAll: false, extended: false });
    if (this.at < this.source.length) throw DECLINED;
    return translated;
  }

  /** Up to the closing parenthesis, which it leaves unread. */
  private alternatives(options: Options): string {
    let translated = '';
    while (this.at < this.source.length && this.source[this.at] !== ')') {
      const character = this.next();
      if (options.extended && /[ \t\n\r\f]/.test(character)) continue;
      if (options.extended && character === '#') this.take(/[^\n]*/y);
      else if (character === '|') translated += '|';
      else translated += this.atom(character, options) + (this.take(QUANTIFIER)?.[0] ?? '');
    }
    return translated;
  }

  private atom(character: string, options: Options): string {
    switch (character) {
      case '^':
        return '(?:^|(?<=\\n)(?!$))';
      case '$':
        return '(?=\\n|$)';
      case '.':
        return options.dotAll ? '[^]' : '[^\\n]';
      case '(':
        return this.group(options);
      case '[':
        return this.characterClass(options);
      case '\\':
        return this.escape(options);
      case '*':
      case '+':
      case '?':
        throw DECLINED;
      default:
        if (character === '{' && /[\d,]/.test(this.source[this.at] ?? '')) throw DECLINED;
        return this.character(character, options);
    }
  }

  private group(options: Options): string {
    let opener = this.take(GROUP_OPENER)?.[0] ?? '';
    if (opener === '' && this.source[this.at] === '?') {
      const [, on = '', off = '', end] = this.take(OPTIONS) ?? [];
      if (on + off === '') throw DECLINED;
      const setting = (flag: string, current: boolean): boolean =>
        !off.includes(flag) && (current || on.includes(flag));
      options = {
        ignoreCase: setting('i', options.ignoreCase),
        dotAll: setting('m', options.dotAll),
        extended: setting('x', options.extended),
      };
      // `(?i)` makes a group of all that follows it in the enclosing one.
      if (end === ')') return `(?:${this.alternatives(options)})`;
      opener = '?:';
    }
    const body = this.alternatives(options);
    this.next();
    return `(${opener}${body})`;
  }

  private escape(options: Options): string {
    const name = this.source[this.at] ?? '';
    const isBoundary = name === 'b' || name === 'B';
    const known = isBoundary ? `\\${name}` : (ANCHORS[name] ?? (SETS[name] && `[${SETS[name]}]`));
    if (!known) return this.character(this.escapedCharacter(), options);
    this.needsAscii ||= isBoundary;
    this.at++;
    return known;
  }

  private escapedCharacter(): string {
    const code = this.take(CODE_POINT);
    if (code) return String.fromCodePoint(parseInt(code[1] ?? code[2]!, 16));
    const name = this.next();
    if (/[\da-zA-Z]/.test(name) && !CONTROLS[name]) throw DECLINED;
    return CONTROLS[name] ?? name;
  }

  private character(character: string, options: Options): string {
    return options.ignoreCase ? `[${this.range(character, character, options)}]` : literal(character);
  }

  private range(first: string, last: string, { ignoreCase }: Options): string {
    const members = first === last ? literal(first) : `${literal(first)}-${literal(last)}`;
    if (!ignoreCase) return members;
    if (last > '\x7f') throw DECLINED;
    this.needsAscii = true;
    return members + otherCases(first, last);
  }

  private characterClass(options: Options): string {
    let members = this.take(/\^/y) ? '^' : '';
    if (this.source[this.at] === ']') throw DECLINED;
    while (!this.take(/\]/y)) {
      const set = this.namedSet(options);
      if (set !== undefined) {
        if (this.take(/-(?!\])/y)) throw DECLINED;
        members += set;
      } else {
        const first = this.classCharacter();
        members += this.range(first, this.take(/-(?!\])/y) ? this.classCharacter() : first, options);
      }
    }
    return `[${members}]`;
  }

  private namedSet(options: Options): string | undefined {
    const escape = this.take(/\\([dDwWsSh])/y);
    if (escape) return SETS[escape[1]!];
    if (!this.take(/\[/y)) return undefined;
    const name = this.take(POSIX_NAME)?.[1] ?? '';
    if (!POSIX_SETS.has(name) || (options.ignoreCase && /lower|upper/.test(name))) throw DECLINED;
    this.needsAscii ||= name !== 'xdigit';
    return POSIX_SETS.get(name);
  }

  private classCharacter(): string {
    if (this.take(/&&|\[/y)) throw DECLINED;
    const character = this.next();
    return character === '\\' ? this.escapedCharacter() : character;
  }

  private next(): string {
    const code = this.source.codePointAt(this.at);
    if (code === undefined) throw DECLINED;
    const character = String.fromCodePoint(code);
    this.at += character.length;
    return character;
  }

  private take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.at;
    const match = token.exec(this.source);
    if (match) this.at = token.lastIndex;
    return match ?? undefined;
  }
}

export function translateSimplePattern(source: string): SimplePattern | undefined {
  const translator = new Translator(source);
  try {
    return { regexp: new RegExp(translator.pattern(), 'gu'), needsAscii: translator.needsAscii };
  } catch (error) {
    if (error === DECLINED || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
