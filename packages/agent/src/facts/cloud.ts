/** Facts from a cloud provider's metadata service. Only the setting `cloud_metadata` leads here. */
import http from 'node:http';
import { Hash, parseJson, Source, type Value } from '@bunraku/values';
import type { Facts } from './machine.ts';

const REQUEST_TIMEOUT_MS = 2000;
const MAX_REPLY_BYTES = 2 ** 20;
const MAX_REQUESTS = 1000;

type Headers = Readonly<Record<string, string>>;

class MetadataService {
  private requests = 0;

  constructor(private readonly url: string) {}

  /** Undefined for what is not on offer. Node's own client follows no redirect and uses no proxy. */
  async ask(route: string, headers: Headers, method = 'GET'): Promise<string | undefined> {
    if (++this.requests > MAX_REQUESTS) throw new Error(`it lists more than ${MAX_REQUESTS} entries`);
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      const options = { method, headers, agent: false, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) };
      http
        .request(this.url + route, options, resolve)
        .on('error', reject)
        .end();
    });
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) {
      if ((text += chunk as string).length > MAX_REPLY_BYTES) throw new Error(`its answer to ${route} is too large`);
    }
    const status = response.statusCode!;
    if (status === 429 || (status >= 500 && method === 'GET')) throw new Error(`it answered ${route} with ${status}`);
    return status === 200 ? text : undefined;
  }

  async askJson(route: string, headers: Headers): Promise<Hash | undefined> {
    const text = await this.ask(route, headers);
    const value = text === undefined ? undefined : parseJson(new Source(this.url + route, text));
    return value instanceof Hash ? value : undefined;
  }
}

async function ec2Tree(service: MetadataService, folder: string, headers: Headers): Promise<Hash> {
  const tree = new Hash();
  for (const line of (await service.ask(folder, headers))?.split('\n') ?? []) {
    // A list's entries read `0=name`, and are folders.
    const entry = line.trim().replace(/^(\d+)=.*/, '$1/');
    // Facts are stored and shown, so the instance's credentials stay out of them.
    if (entry === '' || entry === 'security-credentials/') continue;
    const route = folder + encodeURI(entry);
    const value = entry.endsWith('/') ? await ec2Tree(service, route, headers) : await service.ask(route, headers);
    if (value !== undefined) tree.set(entry.replace(/\/$/, ''), typeof value === 'string' ? value.trim() : value);
  }
  return tree;
}

async function amazon(service: MetadataService): Promise<Facts> {
  const token = await service.ask('/latest/api/token', { 'X-aws-ec2-metadata-token-ttl-seconds': '100' }, 'PUT');
  const headers: Headers = token ? { 'X-aws-ec2-metadata-token': token } : {};
  const metadata = await ec2Tree(service, '/latest/meta-data/', headers);
  if (metadata.size === 0) return {};
  const userdata = (await service.ask('/latest/user-data/', headers))?.trim() || undefined;
  return { cloud: Hash.of({ provider: 'aws' }), ec2_metadata: metadata, ec2_userdata: userdata };
}

/** Facter keeps only the last segment of the resource paths in an instance's description. */
function withShortNames(value: Value, key?: Value): Value {
  if (value instanceof Hash) return new Hash(Array.from(value, ([name, item]) => [name, withShortNames(item, name)]));
  if (Array.isArray(value)) return value.map((item: Value) => withShortNames(item));
  if (typeof value !== 'string') return value;
  if (key === 'sshKeys' || key === 'ssh-keys') return value.trim().split('\n');
  return ['image', 'machineType', 'network', 'zone'].includes(key as string) ? value.split('/').at(-1)! : value;
}

async function google(service: MetadataService): Promise<Facts> {
  const metadata = await service.askJson('/computeMetadata/v1/?recursive=true&alt=json', {
    'Metadata-Flavor': 'Google',
  });
  return metadata ? { cloud: Hash.of({ provider: 'gce' }), gce: withShortNames(metadata) } : {};
}

async function azure(service: MetadataService): Promise<Facts> {
  const metadata = await service.askJson('/metadata/instance?api-version=2020-09-01', { Metadata: 'true' });
  return metadata ? { cloud: Hash.of({ provider: 'azure' }), az_metadata: metadata } : {};
}

const PROVIDERS = { ec2_metadata: amazon, gce: google, az_metadata: azure };

export const askMetadata = (url: string, fact: keyof typeof PROVIDERS): Promise<Facts> =>
  PROVIDERS[fact](new MetadataService(url.replace(/\/$/, '')));
