/** A text that diagnostics can point into. */
export class Source {
  private lineStarts: number[] | undefined;

  /** `path` is undefined for text that came from no file, such as `apply -e` or `inline_epp`. */
  constructor(
    readonly path: string | undefined,
    readonly text: string,
  ) {}

  /** Lines and columns count from 1. */
  lineAt(offset: number): number {
    const starts = this.starts();
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  columnAt(offset: number): number {
    const before = this.text.slice(this.offsetOfLine(this.lineAt(offset)), offset);
    return before.replaceAll(/[\ud800-\udbff](?=[\udc00-\udfff])/g, '').length + 1;
  }

  offsetOfLine(line: number): number {
    return this.starts()[line - 1] ?? this.text.length;
  }

  lineText(line: number): string {
    return this.text.slice(this.offsetOfLine(line), this.offsetOfLine(line + 1)).replace(/\r?\n$/, '');
  }

  private starts(): number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf('\n'); at !== -1; at = this.text.indexOf('\n', at + 1)) starts.push(at + 1);
    return (this.lineStarts = starts);
  }
}

export interface Span {
  readonly source: Source;
  readonly offset: number;
  readonly length: number;
}

/** A position as plain data, which can cross a thread or be stored. */
export interface Place {
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
  /** The line's text and how much of it to underline. Left out where the line may hold a secret. */
  readonly excerpt?: { readonly text: string; readonly length: number } | undefined;
}

export function placeOf({ source, offset, length }: Span): Place {
  const line = source.lineAt(offset);
  return { file: source.path, line, column: source.columnAt(offset), excerpt: { text: source.lineText(line), length } };
}

export function formatPlace({ file, line, column }: Place): string {
  return [file ?? '<inline>', line, column].filter((part) => part !== undefined).join(':');
}
