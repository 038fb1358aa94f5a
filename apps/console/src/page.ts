import type { Page as Rows, Store, Window } from '@bunraku/store';
import type { Html } from './view/html.ts';

/** One request, as a page sees it. */
export interface Visit {
  readonly store: Store;
  /** In seconds. */
  readonly staleAfter: number;
  /** The decoded path below the console's own. */
  readonly segments: readonly string[];
  readonly query: Readonly<Record<string, string | undefined>>;
}

/** A page and its JSON are made from the same `data`, so secrets are taken out before either sees it. */
export interface View {
  readonly title: string;
  readonly data: object;
  body(): Html;
}

/** Undefined when there is no such thing. */
export type Page = (visit: Visit) => Promise<View | undefined>;

const PAGE_SIZE = 50;

export interface Paged<Row> extends Rows<Row> {
  /** From 1. */
  readonly page: number;
  readonly pages: number;
}

/** The page of rows that the visit asks for. */
export async function paged<Row>(
  { query }: Visit,
  read: (window: Window) => Promise<Rows<Row>> | Rows<Row>,
): Promise<Paged<Row>> {
  const page = /^[1-9]\d{0,7}$/.test(query.page ?? '') ? Number(query.page) : 1;
  const { rows, total } = await read({ offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
  return { total, page, pages: Math.max(1, Math.ceil(total / PAGE_SIZE)), rows };
}

/** The same for rows already in memory, after the visit's search. */
export function searched<Row>(visit: Visit, all: readonly Row[], textOf: (row: Row) => string): Promise<Paged<Row>> {
  const wanted = visit.query.q?.toLowerCase() ?? '';
  const rows = all.filter((row) => textOf(row).toLowerCase().includes(wanted));
  return paged(visit, ({ offset, limit }) => ({ rows: rows.slice(offset, offset + limit), total: rows.length }));
}
