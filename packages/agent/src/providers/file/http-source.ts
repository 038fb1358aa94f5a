import { createHash } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import tls from 'node:tls';
import { PATIENT_CONNECT, routeThroughProxy } from '@bunraku/proxy';
import { problem } from '@bunraku/values';
import { digestOf, piecesOf } from '../../system/digest.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { isValidChecksum, timeChecksum } from './checksum.ts';
import type { MetadataQuery } from './services.ts';
import { downloadPath, withoutPassword, type FoundSource, type SourceSurroundings } from './sources.ts';

const MAX_REDIRECTS = 10;
const IDLE_TIMEOUT_MS = 120_000;
const SYSTEM_AUTHORITIES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'];
const TAG_FORMAT = 1;

function trusted({ files }: SourceSurroundings): string[] {
  const system = SYSTEM_AUTHORITIES.filter((file) => fs.existsSync(file)).map((file) => fs.readFileSync(file, 'utf8'));
  return [...(system.length > 0 ? system : tls.rootCertificates), ...(files.authorities ?? [])];
}

function routeTo(url: URL, surroundings: SourceSurroundings): https.RequestOptions {
  const route = routeThroughProxy(url, IDLE_TIMEOUT_MS, surroundings.files.proxy);
  return { agent: false, ...route, ...(url.protocol === 'https:' && { ca: trusted(surroundings) }) };
}

async function ask(method: string, source: string, surroundings: SourceSurroundings): Promise<http.IncomingMessage> {
  let url = new URL(source);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const secure = url.protocol === 'https:';
    const options = { method, timeout: IDLE_TIMEOUT_MS, ...PATIENT_CONNECT, ...routeTo(url, surroundings) };
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const request = (secure ? https : http).request(url, options, resolve).on('error', reject);
      request.on('timeout', () => request.destroy(new Error(`${url.host} stopped answering`))).end();
    });
    const { location } = response.headers;
    if (location === undefined || ![301, 302, 303, 307, 308].includes(response.statusCode!)) return response;
    response.destroy();
    url = new URL(location, url);
    if (secure && url.protocol !== 'https:')
      throw problem('bad-source', `${withoutPassword(source)} redirects to plain HTTP`);
  }
  throw problem('bad-source', `${withoutPassword(source)} redirects more than ${MAX_REDIRECTS} times`);
}

function succeeded(response: http.IncomingMessage, source: string): http.IncomingMessage {
  if (response.statusCode === 200) return response;
  response.destroy();
  throw problem('bad-source', `${withoutPassword(source)} answered ${response.statusCode} ${response.statusMessage}`);
}

/** Of the checksums that the headers offer, the one asked for or else the strongest. */
function offeredChecksum(headers: http.IncomingHttpHeaders, preferred: string): string | undefined {
  const offered = new Map<string, string>();
  const md5 = headers['content-md5'];
  for (const type of ['sha256', 'sha1', 'md5']) {
    const fallback = type === 'md5' && typeof md5 === 'string' ? Buffer.from(md5, 'base64').toString('hex') : '';
    const hex = String(headers[`x-checksum-${type}`] ?? fallback).toLowerCase();
    if (isValidChecksum(type, hex)) offered.set(type, `{${type}}${hex}`);
  }
  const modified = new Date(headers['last-modified'] ?? Number.NaN);
  if (!Number.isNaN(modified.getTime())) offered.set('mtime', timeChecksum('mtime', modified));
  return offered.get(preferred) ?? [...offered.values()][0];
}

function checksumInEtag(etag = ''): string | undefined {
  const hex = etag.replaceAll('"', '').toLowerCase();
  const type = ['sha256', 'sha1', 'md5'].find((each) => isValidChecksum(each, hex));
  return type && `{${type}}${hex}`;
}

function recall(file: string, etag: string | undefined): string | undefined {
  if (etag === undefined || !fs.existsSync(file)) return undefined;
  const [format, known, checksum] = fs.readFileSync(file, 'utf8').split('\n');
  return Number(format) === TAG_FORMAT && known === etag ? checksum : undefined;
}

export async function findHttpSource(
  source: string,
  query: MetadataQuery,
  surroundings: SourceSurroundings,
): Promise<FoundSource | undefined> {
  let head = await ask('HEAD', source, surroundings);
  // Signed URLs are often valid for GET alone.
  if ([403, 405, 501].includes(head.statusCode!)) head = await ask('GET', source, surroundings);
  head.destroy();
  if (head.statusCode === 404 || head.statusCode === 410) return undefined;
  const { headers } = succeeded(head, source);
  const fetchBody = async (): Promise<http.IncomingMessage> =>
    succeeded(await ask('GET', source, surroundings), source);
  let downloaded: string | undefined;

  /** With no checksum on offer the body is fetched to find one, which is remembered under its ETag. */
  const learnChecksum = async (): Promise<string> => {
    const download = downloadPath(surroundings.vardir!);
    const memory = path.join(path.dirname(download), digestOf(source));
    const known = recall(memory, headers.etag);
    if (known) return known;
    fs.mkdirSync(path.dirname(download), { recursive: true, mode: 0o700 });
    const hash = createHash('sha256');
    const body = await fetchBody();
    const descriptor = fs.openSync(download, 'w', 0o600);
    try {
      for await (const piece of body as AsyncIterable<Buffer>) {
        hash.update(piece);
        fs.writeFileSync(descriptor, piece);
      }
    } finally {
      fs.closeSync(descriptor);
    }
    downloaded = download;
    const checksum = `{sha256}${hash.digest('hex')}`;
    if (body.headers.etag) replaceFile(memory, [TAG_FORMAT, body.headers.etag, checksum].join('\n'), { mode: 0o600 });
    return checksum;
  };

  return {
    type: 'file',
    checksum: () =>
      (query.trustsEtag ? checksumInEtag(headers.etag) : undefined) ??
      offeredChecksum(headers, query.checksumType) ??
      learnChecksum(),
    content: () => (downloaded === undefined ? fetchBody() : piecesOf(downloaded)),
  };
}
