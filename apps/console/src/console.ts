import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Store } from '@bunraku/store';
import type { Page, Visit } from './page.ts';
import { catalogPage } from './pages/catalog.ts';
import { classificationPage } from './pages/classification.ts';
import { exportsPage } from './pages/exports.ts';
import { factsPage } from './pages/facts.ts';
import { nodesPage } from './pages/nodes.ts';
import { reportPage } from './pages/report.ts';
import { runsPage } from './pages/runs.ts';
import { endSession, hasSession, startSession } from './session.ts';
import { html } from './view/html.ts';
import { layout, navigation } from './view/layout.ts';
import { link } from './view/links.ts';
import styleSheet from './view/style.css';

export interface ConsoleOptions {
  readonly store: Store;
  /** A node that has not reported for this many seconds is stale. */
  readonly staleAfter: number;
  /** Whether the request came with an administrator's certificate, which needs no login. */
  readonly isAdministrator: (request: IncomingMessage) => boolean | Promise<boolean>;
}

interface Reply {
  readonly status: number;
  readonly type?: string;
  readonly body?: string;
  readonly headers?: OutgoingHttpHeaders;
}

/** By path, where `*` is a name. */
const PAGES: ReadonlyMap<string, Page> = new Map([
  ['', nodesPage],
  ['nodes', nodesPage],
  ['nodes/*', runsPage],
  ['nodes/*/facts', factsPage],
  ['nodes/*/classification', classificationPage],
  ['nodes/*/catalog', catalogPage],
  ['reports/*', reportPage],
  ['exports', exportsPage],
]);

// The pages have no scripts, so none may run even if escaping should ever fail.
const HEADERS = {
  'content-security-policy':
    "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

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

async function answer(
  { store, staleAfter, isAdministrator }: ConsoleOptions,
  request: IncomingMessage,
): Promise<Reply> {
  const [, path = '', search] = /^([^?]*)\??(.*)$/s.exec(request.url ?? '')!;
  const { format, ...query } = Object.fromEntries(new URLSearchParams(search));
  const wantsJson = format === 'json' || (request.headers.accept?.startsWith('application/json') ?? false);
  const refuse = (status: number, title: string, advice: string): Reply =>
    wantsJson
      ? { status, type: 'application/json', body: JSON.stringify({ message: `${title}. ${advice}` }) }
      : {
          status,
          type: 'text/html',
          body: layout(
            title,
            html`<h1>${title}</h1>
              <p>${advice}</p>`,
          ),
        };

  if (path === '/style.css') return { status: 200, type: 'text/css', body: styleSheet };
  if (path === '/login' && request.method === 'GET') {
    const cookie = await startSession(store, query.token ?? '');
    return cookie ? redirectHome(cookie) : refuse(403, 'This login link is used or out of date', HOW_TO_LOG_IN);
  }
  const signedIn = await hasSession(store, request);
  if (!signedIn && !(await isAdministrator(request))) return refuse(403, 'Not signed in', HOW_TO_LOG_IN);
  if (path === '/logout' && request.method === 'POST') return redirectHome(await endSession(store, request));
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return { ...refuse(405, 'Not allowed', 'The console is read-only.'), headers: { allow: 'GET, HEAD' } };
  }

  const segments = decodePath(path);
  if (!segments) return refuse(400, 'Bad address', 'Its percent-encoding is broken.');
  const visit: Visit = { store, staleAfter, segments, query };
  const view = await PAGES.get(segments.map((segment, index) => (index === 1 ? '*' : segment)).join('/'))?.(visit);
  if (!view) return refuse(404, 'Not found', 'The store has no such node, report or page.');
  if (wantsJson) return { status: 200, type: 'application/json', body: JSON.stringify(view.data) };
  return { status: 200, type: 'text/html', body: layout(view.title, view.body(), navigation(visit, signedIn)) };
}

/** A handler to mount at `/console`, with that prefix taken off the URL. It rejects if the store fails. */
export function createConsole(
  options: ConsoleOptions,
): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  return async (request, response) => {
    const { status, type, body, headers } = await answer(options, request);
    response.writeHead(status, { ...HEADERS, ...(type && { 'content-type': `${type}; charset=utf-8` }), ...headers });
    response.end(body);
  };
}
