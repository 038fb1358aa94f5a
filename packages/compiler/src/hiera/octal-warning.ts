/**
 * `mode: 0644` in YAML is the integer 420, which is a fault only once it becomes text. Integers carry no mark of
 * their origin, so a compile remembers which ones it has read in that form.
 */
import { warningDiagnostic, type Span, type Value } from '@bunraku/values';
import type { Surprise } from '@bunraku/values/yaml';
import type { CompilationView } from '../call.ts';

const octalsRead = (): Map<Value, Span> => new Map();

export function rememberOctals(compilation: CompilationView, octals: readonly Surprise[]): void {
  for (const { value, span } of octals) compilation.state(octalsRead).set(value, span);
}

/** To be called with a value that is about to be used as text. */
export function warnIfOctal(compilation: CompilationView, value: Value): void {
  if (typeof value !== 'number') return;
  const span = compilation.state(octalsRead).get(value);
  if (!span) return;
  const { source, offset, length } = span;
  const written = source.text.slice(offset, offset + length);
  const warning = warningDiagnostic(
    'octal-in-text',
    `The unquoted ${written} is an octal number, and becomes '${value}'`,
    {
      at: { file: source.path, line: source.lineAt(offset), column: source.columnAt(offset) },
      hint: `Write '${written}' in quotes to keep its digits.`,
    },
  );
  compilation.warnOnce(`${source.path}:${offset}`, warning);
}
