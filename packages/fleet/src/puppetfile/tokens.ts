/** The words of that part of Ruby which Puppetfiles are written in. */
import { problem, type DiagnosticError, type Place, type Source } from '@bunraku/values';

export interface Token {
  readonly kind: 'name' | 'label' | 'symbol' | 'string' | 'mark' | 'break' | 'end';
  /** A name, label or symbol without its colon. A string's opening quote: its parts follow. */
  readonly text: string;
  readonly offset: number;
}

const SKIPPED = /(?:[ \t\r\f\u00a0]+|\\\r?\n|#.*|^=begin\b[^]*?^=end\b.*)*/my;
const END = /^__END__\r?$|$(?![^])/my;
const PATTERNS = [
  ['break', /([\n;])/y],
  ['label', /([A-Za-z_]\w*):(?!:)/y],
  ['name', /([A-Za-z_]\w*)/y],
  ['symbol', /:([A-Za-z_]\w*)/y],
  ['string', /:?(['"])/y],
  ['mark', /(=>|\|\||[,=+(){}[\].])/y],
] as const;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', s: ' ', '\n': '' };

/** A line may hold a password, so a place has no excerpt. */
export const placeAt = (source: Source, offset: number): Place => ({
  file: source.path,
  line: source.lineAt(offset),
  column: source.columnAt(offset),
});

export const refusal = (at: Place, message: string, hint?: string): DiagnosticError =>
  problem('bad-puppetfile', message, { at, hint });

export const NOT_RUN = 'A Puppetfile is read, not run: it may hold mod, forge, moduledir and assignments to variables.';

export class Tokens {
  private offset = 0;
  private ahead: Token | undefined;

  constructor(readonly source: Source) {}

  peek(): Token {
    return (this.ahead ??= this.scan());
  }

  next(): Token {
    const token = this.peek();
    this.ahead = undefined;
    return token;
  }

  /** Takes the next token if it is this mark. */
  accept(mark: string): boolean {
    const { kind, text } = this.peek();
    if (kind !== 'mark' || text !== mark) return false;
    this.next();
    return true;
  }

  skipBreaks(): void {
    while (this.peek().kind === 'break') this.next();
  }

  /** What follows an opening quote. `interpolate` reads what is inside `#{`, with the closing brace. */
  restOfString({ text: quote, offset: start }: Token, interpolate: () => string): string {
    const { text } = this.source;
    let value = '';
    for (let character; (character = text[this.offset++]) !== quote;) {
      if (character === undefined || character === '\n') {
        throw refusal(placeAt(this.source, start), 'This string does not end on its line');
      }
      if (character === '\\') {
        const escaped = text[this.offset++] ?? '';
        if (quote === '"') value += ESCAPES[escaped] ?? escaped;
        else value += escaped === '\\' || escaped === "'" ? escaped : `\\${escaped}`;
      } else if (quote === '"' && character === '#' && text[this.offset] === '{') {
        this.offset++;
        value += interpolate();
      } else value += character;
    }
    return value;
  }

  /** Takes the colon that makes a key of the string just read. */
  acceptColon(): boolean {
    return this.match(/:(?!:)/y) !== null;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.source.text);
    if (found) this.offset = pattern.lastIndex;
    return found;
  }

  private scan(): Token {
    this.match(SKIPPED);
    const { offset, source } = this;
    END.lastIndex = offset;
    if (END.test(source.text)) return { kind: 'end', text: '', offset };
    for (const [kind, pattern] of PATTERNS) {
      const found = this.match(pattern);
      if (found) return { kind, text: found[1]!, offset };
    }
    const character = String.fromCodePoint(source.text.codePointAt(offset)!);
    const hint = /[\d\u2018\u2019\u201c\u201d]/.test(character) ? 'Put text and versions in straight quotes.' : NOT_RUN;
    throw refusal(placeAt(source, offset), `Unexpected ${JSON.stringify(character)}`, hint);
  }
}
