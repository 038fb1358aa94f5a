import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Store } from '@bunraku/store';
import type { Fields } from '@bunraku/store/light';
import { csvOf } from './csv.ts';
import { attempt, type Inspector, type Paged, type View, type Visit } from './page.ts';
import { pageAt } from './routes.ts';
import { endSession, hasSession, startSession } from './session.ts';
import { html } from './view/html.ts';
import { layout, navigation } from './view/layout.ts';
import { link } from './view/links.ts';
import styleSheet from './view/style.css';

export interface ConsoleOptions {
  readonly store: Store;
  readonly inspector: Inspector;
  /** A node that has not reported for this many seconds is stale. */
  readonly staleAfter: number;
  readonly logFailure: (error: unknown) => void;
  /** Whether the request came with an administrator's certificate, which needs no login. */
  readonly isAdministrator: (request: IncomingMessage) => boolean | Promise<boolean>;
}

interface Reply {
  readonly status: number;
  readonly type?: string;
  readonly body?: string;
  readonly headers?: OutgoingHttpHeaders;
}

// The pages have no scripts, so none may run even if escaping should ever fail.
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

const MAX_SEARCH_LENGTH = 4096;

const HOW_TO_LOG_IN = "Run 'bunraku console' on the server for a login link, or use an administrator's certificate.";

const redirectHome = (cookie: string): Reply => ({
  status: 303,
  headers: { location: link([]), 'set-cookie': cookie },
});

function decodePath(path: string): string[] | undefined {
  try {
    return path.split('/').filter(Boolean).map(decodeURIComponent);
  } catch {
    return undefined;
  }
}

/** A repeated field's last value counts. */
function readQuery(search: string | undefined): Visit['query'] {
  const { q, ...rest } = Object.fromEntries(new URLSearchParams(search));
  return q?.trim() ? { q: q.trim(), ...rest } : rest;
}

const isList = (data: object): data is Paged<Fields> => 'rows' in data && 'pages' in data;

function errorPage(status: number, title: string, advice: string, signedIn = false): Reply {
  const body = html`<h1>${title}</h1>
    <p>${advice}</p>`;
  return {
    status,
    type: 'text/html',
    body: layout(title, body, navigation({ segments: ['error'], query: {} }, signedIn, [])),
  };
}

function asPage(view: View, visit: Visit, signedIn: boolean): Reply {
  const { data, title, refusal } = view;
  if (isList(data) && data.page > data.pages) {
    return { status: 303, headers: { location: link(visit.segments, { ...visit.query, page: data.pages }) } };
  }
  const header = navigation(visit, signedIn, refusal ? [] : isList(data) ? ['json', 'csv'] : ['json']);
  return { status: refusal ? 400 : 200, type: 'text/html', body: layout(title, view.body(), header) };
}

async function answer(options: ConsoleOptions, request: IncomingMessage): Promise<Reply> {
  const { store, inspector, staleAfter, isAdministrator } = options;
  const [, path = '', search] = /^([^?]*)\??(.*)$/s.exec(request.url ?? '')!;
  const { format, ...query } = readQuery(search);
  if (path === '/style.css') return { status: 200, type: 'text/css', body: styleSheet };
  const wantsCsv = format === 'csv';
  const wantsJson =
    format === 'json' || (!wantsCsv && (request.headers.accept?.startsWith('application/json') ?? false));
  const signedIn = await hasSession(store, request);
  const refuse = (status: number, title: string, advice: string): Reply =>
    wantsJson
      ? { status, type: 'application/json', body: JSON.stringify({ message: `${title}. ${advice}` }) }
      : errorPage(status, title, advice, signedIn);

  if (path === '/login' && request.method === 'GET') {
    const cookie = await startSession(store, query.token ?? '');
    return cookie ? redirectHome(cookie) : refuse(403, 'This login link is used or out of date', HOW_TO_LOG_IN);
  }
  if (!signedIn && !(await isAdministrator(request))) return refuse(403, 'Not signed in', HOW_TO_LOG_IN);
  if (path === '/logout' && request.method === 'POST') return redirectHome(await endSession(store, request));
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return { ...refuse(405, 'Not allowed', 'The console is read-only.'), headers: { allow: 'GET, HEAD' } };
  }

  const segments = decodePath(path);
  if (!segments) return refuse(400, 'Bad address', 'Its percent-encoding is broken.');
  if (segments[0] !== 'query' && (query.q?.length ?? 0) > MAX_SEARCH_LENGTH) {
    return refuse(400, 'Search too long', `It exceeds the limit of ${MAX_SEARCH_LENGTH} characters.`);
  }
  const visit: Visit = { store, inspector, staleAfter, segments, query, wantsAll: wantsCsv };
  const { result: view, error } = await attempt(async () => pageAt(segments)?.(visit));
  const refusal = error ?? (wantsJson || wantsCsv ? view?.refusal : undefined);
  if (refusal) return refuse(400, 'Not answered', refusal);
  if (!view) return refuse(404, 'Not found', 'The store has no such node, report or page.');
  if (wantsJson) return { status: 200, type: 'application/json', body: JSON.stringify(view.data) };
  if (!wantsCsv) return asPage(view, visit, signedIn);
  if (!isList(view.data)) return refuse(400, 'No CSV', 'This page is not a list.');
  // Without the mark of byte order, Excel does not take it for UTF-8.
  const body = `\ufeff${csvOf(view.data.rows, view.spread)}`;
  const name = segments[0] ?? 'nodes';
  return {
    status: 200,
    type: 'text/csv',
    body,
    headers: { 'content-disposition': `attachment; filename="${name}.csv"` },
  };
}

/** A handler to mount at `/console`, with that prefix taken off the URL. If the store fails, it rejects for all but a browser. */
export function createConsole(
  options: ConsoleOptions,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return async (request, response) => {
    const { status, type, body, headers } = await answer(options, request).catch((error: unknown) => {
      if (!request.headers.accept?.startsWith('text/html')) throw error;
      // The reason may name the database's address, and the visitor may not have signed in.
      options.logFailure(error);
      return errorPage(503, 'This page cannot be made', "The reason is in the server's log.");
    });
    response.writeHead(status, { ...HEADERS, ...(type && { 'content-type': `${type}; charset=utf-8` }), ...headers });
    response.end(body);
  };
}
