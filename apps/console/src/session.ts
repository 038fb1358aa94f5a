/** A login link holds a token that works once, and is exchanged for a session cookie. */
import type { IncomingMessage } from 'node:http';
import type { Store } from '@bunraku/store';
import { BASE_PATH, link } from './view/links.ts';

export const LOGIN_LINK_SECONDS = 10 * 60;
const SESSION_SECONDS = 12 * 3600;
const COOKIE = '__Secure-bunraku';

const cookie = (value: string, seconds: number): string =>
  `${COOKIE}=${value}; Path=${BASE_PATH}; Max-Age=${seconds}; Secure; HttpOnly; SameSite=Lax`;

const tokenOf = (request: IncomingMessage): string | undefined =>
  new RegExp(`(?:^|; *)${COOKIE}=([\\w-]+)`).exec(request.headers.cookie ?? '')?.[1];

/** The path and query of a new login link. */
export async function createLoginPath(store: Store): Promise<string> {
  return link(['login'], { token: await store.tokens.issue('login', LOGIN_LINK_SECONDS) });
}

/** The `Set-Cookie` header of a new session; undefined if the link is wrong, used or too old. */
export async function startSession(store: Store, loginToken: string): Promise<string | undefined> {
  if (!(await store.tokens.redeem('login', loginToken))) return undefined;
  return cookie(await store.tokens.issue('session', SESSION_SECONDS), SESSION_SECONDS);
}

export async function hasSession(store: Store, request: IncomingMessage): Promise<boolean> {
  const token = tokenOf(request);
  return token !== undefined && store.tokens.isValid('session', token);
}

/** Gives the `Set-Cookie` header that clears the session. */
export async function endSession(store: Store, request: IncomingMessage): Promise<string> {
  await store.tokens.redeem('session', tokenOf(request) ?? '');
  return cookie('', 0);
}
