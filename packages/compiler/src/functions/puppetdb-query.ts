import { DiagnosticError, parseJson, problem, Source, T, toJson, type Span, type Value } from '@bunraku/values';
import type { Call, CompilationView, ResourceView } from '../call.ts';
import { defineFunction, signature } from '../runtime/define.ts';

export interface AskedQuery {
  readonly text: string;
  readonly rows: readonly Value[];
  /** The classes, nodes and defined resources whose code asked it, each with its first call. */
  readonly askers: Map<ResourceView, Span | undefined>;
}

/** By their text. Within one compile a query has one answer. */
export const askedQueries = (_compilation: CompilationView): Map<string, AskedQuery> => new Map();

/** A fault is reported at the call, so its place within the query goes into the message. */
function rowsOf(queries: (query: string) => string, text: string): Value[] {
  try {
    return parseJson(new Source(undefined, queries(text))) as Value[];
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const { code, message, place, hint } = error.diagnostic;
    const within = place ? ` (line ${place.line}, column ${place.column} of the query)` : '';
    throw problem(code, `puppetdb_query failed: ${message}${within}`, { hint });
  }
}

/** `query` is PQL, or the array form. */
export function askFleet({ compilation, scope, span }: Call, query: Value): readonly Value[] {
  const { queries } = compilation;
  if (!queries) {
    throw problem('no-store', "puppetdb_query needs the server's store, and this compile has none", {
      hint: "Compile on the server, or with its --vardir or --database. 'bunraku import puppetdb' makes a store.",
    });
  }
  const text = typeof query === 'string' ? query : toJson(query);
  const known = compilation.state(askedQueries);
  const asked = known.get(text) ?? { text, rows: rowsOf(queries, text), askers: new Map() };
  known.set(text, asked);
  if (!asked.askers.has(scope.resource)) asked.askers.set(scope.resource, span);
  return asked.rows;
}

export const puppetdbQuery = defineFunction('puppetdb_query', {
  doc: "The rows that answer a [query](queries.md) of the server's store, in PQL or as arrays. A module that has a function of this name replaces it.",
  signatures: [signature([T.variant(T.string, T.array(T.data))], T.array(T.any), askFleet)],
});
