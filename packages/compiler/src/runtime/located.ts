import { DiagnosticError, problem, type Span } from '@bunraku/values';

/** Gives a user's error its place, or adds `span` to its call stack under `label`. */
export function located(error: unknown, span: Span | undefined, label?: string): unknown {
  // Values can be nested or joined without any call that the limits would see.
  const known =
    error instanceof RangeError
      ? problem('limit-exceeded', `A value is too large or too deeply nested: ${error.message}`)
      : error;
  return known instanceof DiagnosticError && span ? known.locate(span, label) : known;
}
