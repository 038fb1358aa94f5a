import type { Explanation } from '@bunraku/preview/explain';
import type { OpenedChange } from '@bunraku/preview/report';
import type { Page as Rows, Store, Window } from '@bunraku/store';
import { DiagnosticError, problem } from '@bunraku/values';
import { containing, referenceIn } from './data/search.ts';
import { redactMessage } from './data/secrets.ts';
import type { Html } from './view/html.ts';

/** Compiles a node, which alone tells which plain values are secrets. Its answers hold none of them. */
export interface Inspector {
  explain(node: string, resource: string, environment: string | null): Promise<Explanation>;
  openReport(id: string, environment: string): Promise<OpenedChange[]>;
}

/** One request, as a page sees it. */
export interface Visit {
  readonly store: Store;
  readonly inspector: Inspector;
  /** In seconds. */
  readonly staleAfter: number;
  /** The decoded path below the console's own. */
  readonly segments: readonly string[];
  /** `q` is without outer spaces, and undefined if that leaves nothing. */
  readonly query: Readonly<Record<string, string | undefined>>;
  /** For CSV, which is not cut into pages. */
  readonly wantsAll: boolean;
}

/** A page, its JSON and its CSV are made from the same `data`, so secrets are taken out before any sees it. */
export interface View {
  readonly title: string;
  /** A list has the fields of `Paged` among its own. */
  readonly data: object;
  /** The page is then sent with the status 400, and its JSON and CSV are not. */
  readonly refusal?: string | undefined;
  /** A field of the rows whose own fields are columns of the CSV. */
  readonly spread?: string;
  body(): Html;
}

/** Undefined when there is no such thing. */
export type Page = (visit: Visit) => Promise<View | undefined>;

const PAGE_SIZE = 50;
const MAX_CSV_ROWS = 100_000;

export interface Paged<Row> extends Rows<Row> {
  /** From 1. */
  readonly page: number;
  readonly pages: number;
}

/** The page of rows that the visit asks for. */
export async function paged<Row>(
  { query, wantsAll }: Visit,
  read: (window: Window) => Promise<Rows<Row>> | Rows<Row>,
): Promise<Paged<Row>> {
  const page = !wantsAll && /^[1-9]\d*$/.test(query.page ?? '') ? Math.min(Number(query.page), 1e7) : 1;
  const limit = wantsAll ? MAX_CSV_ROWS : PAGE_SIZE;
  const { rows, total } = await read({ offset: (page - 1) * limit, limit });
  if (wantsAll && total > limit) {
    throw problem(
      'limit-exceeded',
      `The list exceeds the limit of ${limit} rows of CSV. Narrow it, or use bunraku query`,
    );
  }
  return { total, page, pages: Math.max(1, Math.ceil(total / limit)), rows };
}

export const windowOf = <Row>(all: readonly Row[], { offset, limit }: Window): Rows<Row> => ({
  rows: all.slice(offset, offset + limit),
  total: all.length,
});

/** The same for rows already in memory, after the visit's search. */
export function searched<Row>(visit: Visit, all: readonly Row[], textOf: (row: Row) => string): Promise<Paged<Row>> {
  const { q = '' } = visit.query;
  const reference = referenceIn(q);
  const patterns = [q, ...(reference ? [`${reference.type}[${reference.title}]`] : [])].map(containing);
  const rows = q ? all.filter((row) => patterns.some((pattern) => pattern.test(textOf(row)))) : all;
  return paged(visit, (window) => windowOf(rows, window));
}

/** For a step whose failure the page explains in place. A failure of the store is not among them. */
export async function attempt<Result>(work: () => Promise<Result>): Promise<{ result?: Result; error?: string }> {
  try {
    return { result: await work() };
  } catch (error) {
    if (!(error instanceof DiagnosticError) || error.diagnostic.code === 'store-unavailable') throw error;
    const { message, hint } = error.diagnostic;
    return { error: redactMessage(hint ? `${message}\n${hint}` : message) };
  }
}
