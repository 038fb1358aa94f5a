/** A quote that is left out turns all later code into strings and all later strings into code. */
import { errorDiagnostic, type Diagnostic, type Source } from '@bunraku/values';
import type { Located } from './ast.ts';
import { Tokens, type Token } from './lexer/tokens.ts';

/** What may touch the end of a string. */
const AFTER_STRING = /[\s,;:)\]}.[=#%|?+<>-]/;

/** Where the first string begins that runs past its line and seems to lack its closing quote. */
export function findRunaway(text: string, tokens: readonly Token[]): number | undefined {
  const unclosed = tokens.at(-1)?.finding?.code === 'unclosed-quote' ? tokens.at(-1)!.finding : undefined;
  const starts: Located[] = [];
  let spanning: number | undefined;
  for (const token of tokens) {
    if (token.tokenType === Tokens.StringStart) starts.push(token);
    if (token.tokenType !== Tokens.String && token.tokenType !== Tokens.StringEnd) continue;
    const { offset } = token.tokenType === Tokens.String ? token : starts.pop()!;
    const end = token.offset + token.length;
    if (starts.length > 0 || !/['"]/.test(text[offset]!)) continue;
    const runsOn = text.slice(offset, end).includes('\n');
    const isTouched = !AFTER_STRING.test(text[end] ?? ' ');
    if (runsOn && isTouched) return spanning ?? offset;
    // One that ends as code does before a value was most likely ended by the opening quote of another.
    if (/\S $|[([]$/.test(text.slice(end - 3, end - 1))) spanning ??= runsOn ? offset : undefined;
    else if (!runsOn && !isTouched) spanning = undefined;
  }
  return unclosed && (spanning ?? (unclosed.opened ?? unclosed.at).offset);
}

/** What was found before that string's line, and one error for it. Undefined when no error followed from it. */
export function upToRunaway(source: Source, found: readonly Diagnostic[], offset: number): Diagnostic[] | undefined {
  const line = source.lineAt(offset);
  const before = found.filter(({ place }) => place!.line! < line);
  const noticed = found.find(({ severity, place }) => severity === 'error' && place!.line! >= line);
  if (!noticed || noticed.place!.line === line) return noticed && [...before, noticed];
  const error = errorDiagnostic('unclosed-quote', 'Unclosed quote: the string runs on into the code after it', {
    at: { source, offset, length: 1 },
    related: [{ label: 'noticed', at: noticed.place }],
  });
  return [...before, error];
}

/** The text with that string cut off at the end of its line, as a stray character. Every offset stays as it was. */
export function withoutRunaway(text: string, offset: number): string {
  const lineEnd = text.indexOf('\n', offset) + 1 || text.length + 1;
  const line = text.slice(offset + 1, lineEnd - 1);
  // The braces and the end of a tag that follow on the line are most likely code.
  const kept = line.replaceAll(/\$\{[^}]*\}|-?%>|[^]/g, (part) =>
    /^(?:-?%>|[{}])$/.test(part) ? part : ' '.repeat(part.length),
  );
  return `${text.slice(0, offset)}\0${kept}${text.slice(lineEnd - 1)}`;
}
