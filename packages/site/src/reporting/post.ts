import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { SecureContext } from 'node:tls';
import { messageOf, problem } from '@bunraku/values';

export interface PostOptions {
  readonly type: string;
  readonly signal: AbortSignal;
  readonly secureContext: () => SecureContext | undefined;
}

/** A failure names only the host, since a webhook's path is its password. */
export async function post(url: URL, body: string, { type, signal, secureContext }: PostOptions): Promise<void> {
  const secure = url.protocol === 'https:';
  const headers = { 'Content-Type': type, 'Content-Length': Buffer.byteLength(body) };
  const options = {
    method: 'POST',
    signal,
    headers,
    agent: false,
    secureContext: secure ? secureContext() : undefined,
  };
  const request = (secure ? https : http).request(url, options).on('error', () => {});
  const [response] = (await once(request.end(body), 'response').catch((error: unknown) => {
    const reason = signal.aborted
      ? 'no answer in time'
      : messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw problem('post-failed', `Could not post to ${url.host}: ${reason}`);
  })) as [http.IncomingMessage];
  response.destroy();
  if (response.statusCode! >= 300) throw problem('post-failed', `${url.host} answered ${response.statusCode}`);
}
