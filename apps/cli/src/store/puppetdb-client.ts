import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import type { SslDirectory } from '@bunraku/pki';
import type { AskPuppetDb } from '@bunraku/store/import';
import { messageOf, problem } from '@bunraku/values';
import { visible } from '../terminal/visible.ts';

const SILENCE_MS = 600_000;
const MAX_QUOTED_LENGTH = 300;

function tlsOf(files: SslDirectory): https.RequestOptions {
  const [ca, cert, key] = (['authority', 'certificate', 'privateKey'] as const).map((file) => {
    const pem = files.read(file);
    if (pem !== undefined) return pem;
    throw problem('no-certificate', `PuppetDB needs a client certificate, and ${files.path(file)} does not exist`, {
      hint: "Give the --ssldir and --certname of a certificate that PuppetDB accepts, such as the Puppet server's.",
    });
  });
  return { ca, cert, key };
}

/** Takes the server's URL, with or without a path of PuppetDB's own. Over HTTPS it shows the certificate in `files`. */
export function puppetDbAt(address: string, files: () => SslDirectory): AskPuppetDb {
  if (!URL.canParse(address)) throw problem('usage', "PuppetDB's address is not a valid URL");
  const base = new URL(address);
  const prefix = base.pathname.replace(/\/pdb(?:\/.*)?$|\/$/, '');
  const [transport, tls] = base.protocol === 'https:' ? [https, tlsOf(files())] : [http, {}];

  async function post(entity: string, body: string): Promise<{ status: number | undefined; answer: string }> {
    const headers = { 'Content-Type': 'application/json', Accept: 'application/json' };
    const url = new URL(`${prefix}/pdb/query/v4/${entity}`, base);
    const request = transport.request(url, { ...tls, method: 'POST', headers, timeout: SILENCE_MS });
    request.on('timeout', () => request.destroy(new Error(`it was silent for ${SILENCE_MS / 1000} seconds`)));
    // One that comes after the headers also ends the answer, which is where it is heard.
    request.on('error', () => {});
    const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
    return { status: response.statusCode, answer: await text(response) };
  }

  return async (entity, body) => {
    const { status, answer } = await post(entity, body).catch((error: unknown) => {
      const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      throw problem('puppetdb-unreachable', `Cannot ask PuppetDB at ${base.origin}: ${reason}`);
    });
    if (status === 200) return answer;
    const quoted = visible(answer.trim().slice(0, MAX_QUOTED_LENGTH));
    throw problem('puppetdb-refused', `PuppetDB at ${base.origin} answered ${status} for ${entity}: ${quoted}`);
  };
}
