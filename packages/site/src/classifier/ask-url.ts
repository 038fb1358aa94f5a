import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { SecureContext } from 'node:tls';
import { DiagnosticError, messageOf, type Source } from '@bunraku/values';
import { classifierFailure, readReply, timedOut } from './reply.ts';

/** The name takes the place of `{name}`, or else ends the path. A bare host is taken to serve our own route. */
function urlFor(template: string, node: string): URL {
  const name = encodeURIComponent(node);
  const url = new URL(template.replaceAll('{name}', () => name));
  if (template.includes('{name}') || url.pathname.endsWith(`/${name}`)) return url;
  url.pathname = `${url.pathname === '/' ? '/enc/v1/nodes' : url.pathname.replace(/\/$/, '')}/${name}`;
  return url;
}

export async function askUrl(
  template: string,
  node: string,
  origin: string,
  timeoutSeconds: number,
  secureContext: () => SecureContext | undefined,
): Promise<Source> {
  const signal = timeoutSeconds > 0 ? AbortSignal.timeout(timeoutSeconds * 1000) : undefined;
  try {
    const url = urlFor(template, node);
    const secure = url.protocol === 'https:';
    const headers = { accept: 'application/json, application/yaml, text/*;q=0.5' };
    const options = { signal, headers, agent: false, secureContext: secure ? secureContext() : undefined };
    const request = (secure ? https : http).get(url, options);
    // After the reply has begun, a failure also ends the reading of its body.
    request.on('error', () => {});
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    if (response.statusCode === 200) return await readReply(response, origin);
    response.destroy();
    throw classifierFailure(origin, `answered ${response.statusCode} ${response.statusMessage}`.trim());
  } catch (error) {
    if (error instanceof DiagnosticError) throw error;
    if (signal?.aborted) throw timedOut(origin, timeoutSeconds);
    throw classifierFailure(origin, `failed: ${messageOf(error instanceof AggregateError ? error.errors[0] : error)}`);
  }
}
