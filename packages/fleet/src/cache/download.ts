import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { PATIENT_CONNECT, routeThroughProxy } from '@bunraku/proxy';
import { DiagnosticError, messageOf, problem } from '@bunraku/values';
import { publicUrl, withoutLogin } from './urls.ts';

const MAX_DOWNLOAD_BYTES = 512 * 2 ** 20;
const MAX_REDIRECTS = 10;
const IDLE_TIMEOUT_MS = 120_000;
const RETRY_PAUSES_MS = [200, 1000];

export interface DownloadOptions {
  readonly proxy?: string | undefined;
  /** The header's value, and the only origin that is told it. */
  readonly authorization?: { readonly origin: string; readonly value: string } | undefined;
}

const NO_SETTINGS = { host: undefined, port: 0, user: undefined, password: undefined, exceptions: '' };

/** Unlike Puppet, r10k reads `https_proxy`, and takes `http_proxy` in its absence. */
function proxyNamedFor(url: URL, { proxy }: DownloadOptions): string {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  const named = proxy || (url.protocol === 'https:' && (https_proxy || HTTPS_PROXY)) || http_proxy || HTTP_PROXY;
  if (!named) return '';
  const whole = named.includes('://') ? named : `http://${named}`;
  if (/^http:/i.test(whole) && URL.canParse(whole)) return whole;
  throw problem('bad-proxy', `The proxy '${publicUrl(whole)}' is not supported: it must be an http:// URL`);
}

function get(url: URL, options: DownloadOptions): Promise<http.IncomingMessage> {
  const { authorization } = options;
  const client = url.protocol === 'https:' ? https : http;
  const route = routeThroughProxy(url, IDLE_TIMEOUT_MS, NO_SETTINGS, proxyNamedFor(url, options));
  const headers = {
    ...route?.headers,
    'User-Agent': 'bunraku',
    ...(authorization?.origin === url.origin && { Authorization: authorization.value }),
  };
  const whole = { ...PATIENT_CONNECT, ...route, headers, timeout: IDLE_TIMEOUT_MS };
  return new Promise((resolve, reject) => {
    const request = client.get(url, whole, resolve).on('error', reject);
    request.on('timeout', () => request.destroy(new Error('it stopped answering')));
  });
}

const refused = (url: URL, reason: string): Error => problem('download-failed', `${publicUrl(url.href)} ${reason}`);

async function bodyOf(response: http.IncomingMessage, url: URL): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_DOWNLOAD_BYTES)
      throw refused(url, `is larger than the limit of ${MAX_DOWNLOAD_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function attempt(first: URL, options: DownloadOptions): Promise<Buffer | undefined> {
  for (let url = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await get(url, options);
    const { statusCode = 0, statusMessage, headers } = response;
    if (statusCode === 200) return bodyOf(response, url);
    response.resume();
    if (statusCode === 404 || statusCode === 410) return undefined;
    if (statusCode >= 500 || statusCode === 429) throw new Error(`it answered ${statusCode} ${statusMessage}`);
    if (statusCode >= 400 || !headers.location) throw refused(url, `answered ${statusCode} ${statusMessage}`);
    const next = new URL(headers.location, url);
    if (url.protocol === 'https:' && next.protocol !== 'https:') throw refused(url, 'redirects to plain HTTP');
    url = next;
  }
  throw refused(first, `redirects more than ${MAX_REDIRECTS} times`);
}

/** Undefined if there is no such thing. A fault that may pass is tried again. */
export async function download(url: URL, options: DownloadOptions): Promise<Buffer | undefined> {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(url, options);
    } catch (error) {
      if (error instanceof DiagnosticError) throw error;
      const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      if (tries === RETRY_PAUSES_MS.length) throw refused(url, `failed: ${withoutLogin(reason, url.href)}`);
      await sleep(RETRY_PAUSES_MS[tries]);
    }
  }
}
