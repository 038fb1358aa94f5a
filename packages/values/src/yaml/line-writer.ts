import { LINE_BREAK, UNPRINTABLE, type Style } from './scalar-style.ts';

const ESCAPES: Readonly<Record<string, string>> = {
  '\0': '0',
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '\x1b': 'e',
  '"': '"',
  '\\': '\\',
  '\x85': 'N',
  '\u2028': 'L',
  '\u2029': 'P',
};

function escaped(character: string): string {
  if (Object.hasOwn(ESCAPES, character)) return `\\${ESCAPES[character]}`;
  if (!UNPRINTABLE.test(character)) return character;
  const code = character.codePointAt(0)!;
  const [letter, digits] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).toUpperCase().padStart(digits, '0')}`;
}

/** Lays text out in columns, breaking long scalars at the spaces where libyaml does. */
export class LineWriter {
  text = '';
  /** A block scalar that keeps its trailing blank lines has been written, so the document needs an end marker. */
  isOpenEnded = false;
  private column = 0;
  private afterSpace = true;
  /** Nothing but indentation and `-`, `?` or `:` is on this line. */
  private inMargin = true;

  constructor(
    private readonly width: number,
    private readonly step: number,
  ) {}

  startLine(indent: number): void {
    if (!this.inMargin || this.column > indent || (this.column === indent && !this.afterSpace)) this.newline('\n');
    this.put(' '.repeat(indent - this.column));
    this.afterSpace = this.inMargin = true;
  }

  /** Writes a token, after a space if it needs one. */
  word(text: string): void {
    this.attach(this.afterSpace ? text : ` ${text}`);
  }

  attach(text: string): void {
    this.put(text);
    this.afterSpace = this.inMargin = false;
  }

  /** Writes `-`, `?` or `:`, after which a nested collection may start on the same line. */
  marker(text: string): void {
    const { inMargin } = this;
    this.word(text);
    this.inMargin = inMargin;
  }

  scalar(text: string, style: Style, indent: number, mayWrap: boolean): void {
    const width = mayWrap ? this.width : Infinity;
    if (style === 'literal' || style === 'folded') return this.block(text, style, indent);
    const quote = { plain: '', single: "'", double: '"' }[style];
    this.word(quote);
    if (style === 'double') this.doubleQuoted([...text], indent, width);
    else this.unescaped([...text], quote, indent, width);
    this.attach(quote);
  }

  private put(text: string, columns = text.length): void {
    this.text += text;
    this.column += columns;
  }

  private newline(lineBreak: string): void {
    this.text += lineBreak;
    this.column = 0;
    this.afterSpace = this.inMargin = true;
  }

  private doubleQuoted(characters: readonly string[], indent: number, width: number): void {
    for (const [index, character] of characters.entries()) {
      const isInner = index > 0 && index < characters.length - 1;
      if (character === ' ' && isInner && characters[index - 1] !== ' ' && this.column > width) {
        this.startLine(indent);
        if (characters[index + 1] === ' ') this.attach('\\');
      } else this.attach(escaped(character));
    }
  }

  private unescaped(characters: readonly string[], quote: string, indent: number, width: number): void {
    let afterBreak = false;
    for (const [index, character] of characters.entries()) {
      const isInner = index > 0 && index < characters.length - 1;
      const isLoneSpace = character === ' ' && characters[index - 1] !== ' ' && characters[index + 1] !== ' ';
      if (LINE_BREAK.test(character)) {
        // One line break reads back as a space, so the first is doubled.
        this.newline(!afterBreak && character === '\n' ? '\n\n' : character);
        afterBreak = true;
      } else if (isLoneSpace && isInner && this.column > width) {
        this.startLine(indent);
      } else {
        if (afterBreak) this.startLine(indent);
        afterBreak = false;
        this.attach(character === quote ? quote + quote : character);
      }
    }
    if (afterBreak) this.startLine(indent);
  }

  private block(text: string, style: 'literal' | 'folded', indent: number): void {
    const keeps = /(?:^|[\n\u2028\u2029])[\n\u2028\u2029]$/.test(text);
    const chomping = keeps ? '+' : LINE_BREAK.test(text.at(-1)!) ? '' : '-';
    this.word(`${style === 'literal' ? '|' : '>'}${/^[ \n\u2028\u2029]/.test(text) ? this.step : ''}${chomping}`);
    this.isOpenEnded = keeps;
    this.newline('\n');
    const characters = [...text];
    let afterBreak = true;
    for (const [index, character] of characters.entries()) {
      const isLoneSpace = character === ' ' && characters[index + 1] !== ' ';
      if (LINE_BREAK.test(character)) this.newline(character);
      else if (style === 'folded' && !afterBreak && isLoneSpace && this.column > this.width) this.startLine(indent);
      else {
        if (afterBreak) this.startLine(indent);
        this.attach(character);
      }
      afterBreak = LINE_BREAK.test(character);
    }
  }
}
