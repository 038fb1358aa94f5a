import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { writeWhole } from './folders.ts';
import type { ForgeOrigin } from './origins.ts';
import { publicUrl } from './urls.ts';

export const PUBLIC_FORGE = 'https://forgeapi.puppet.com';
const PUBLIC_HOSTS = /^(?:https?:\/\/)?forge(?:api)?\.puppet(?:labs)?\.com\/*$/i;

/** Puppetfiles name the public Forge by its web site, by old names, and without a scheme. */
export function forgeUrlOf(given: string): string {
  if (PUBLIC_HOSTS.test(given)) return PUBLIC_FORGE;
  const url = (given.includes('://') ? given : `https://${given}`).replace(/\/+$/, '');
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw problem('bad-forge', `The Forge '${publicUrl(url)}' is not an HTTP or HTTPS URL`);
}

export interface ForgeAccess {
  readonly proxy: string | undefined;
  readonly token: string | undefined;
}

interface Release {
  readonly version: string;
  readonly file: string;
  readonly checksum: string;
}

/** A client of a Forge's v3 API. A release never changes, so what is learnt of it is kept in `folder`. */
export class Forge {
  private readonly latest = new Map<string, Promise<Release>>();

  constructor(
    private readonly folder: string,
    private readonly url: string,
    private readonly access: ForgeAccess,
  ) {}

  async resolve(slug: string, wanted: string): Promise<ForgeOrigin> {
    if (wanted === 'latest' && !this.latest.has(slug)) this.latest.set(slug, this.currentRelease(slug));
    const { version, checksum } = await (wanted === 'latest' ? this.latest.get(slug)! : this.release(slug, wanted));
    return { kind: 'forge', url: publicUrl(this.url), slug, version, checksum };
  }

  async archive({ slug, version, checksum }: ForgeOrigin): Promise<Buffer> {
    const archive = await this.get((await this.release(slug, version)).file);
    const algorithm = checksum.split('-')[0]!;
    if (archive && `${algorithm}-${hash(algorithm, archive)}` === checksum) return archive;
    // It may be the description that was wrong.
    fs.rmSync(this.fileFor(slug, version), { force: true });
    const fault = archive ? `does not match its ${algorithm} checksum` : 'is missing';
    throw problem('bad-archive', `The archive of ${slug} ${version} at ${publicUrl(this.url)} ${fault}`);
  }

  private async currentRelease(slug: string): Promise<Release> {
    const { current_release: current } = await this.describe(`/v3/modules/${slug}`, `module ${slug}`);
    const version = (current as { version?: unknown } | null | undefined)?.version;
    if (typeof version === 'string' && /^\d[\w.+-]*$/.test(version)) return this.release(slug, version);
    throw problem('unknown-module', `${publicUrl(this.url)} has no release of ${slug}`);
  }

  private async release(slug: string, version: string): Promise<Release> {
    const kept = this.fileFor(slug, version);
    if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8')) as Release;
    const fields = await this.describe(`/v3/releases/${slug}-${version}`, `release ${version} of ${slug}`);
    const algorithm = ['sha256', 'md5'].find((name) => /^[\da-f]{32,64}$/i.test(String(fields[`file_${name}`])));
    if (algorithm === undefined || typeof fields.file_uri !== 'string') {
      throw problem('bad-forge', `${publicUrl(this.url)} gives no file and checksum for ${slug} ${version}`);
    }
    const checksum = `${algorithm}-${String(fields[`file_${algorithm}`]).toLowerCase()}`;
    const release = { version, file: fields.file_uri, checksum };
    writeWhole(kept, JSON.stringify(release));
    return release;
  }

  private fileFor(slug: string, version: string): string {
    return path.join(this.folder, `${encodeURIComponent(`${slug}-${version}`)}.json`);
  }

  private async describe(route: string, what: string): Promise<Record<string, unknown>> {
    const body = await this.get(route);
    if (!body) throw problem('unknown-module', `${publicUrl(this.url)} has no ${what}`);
    try {
      return { ...(JSON.parse(body.toString()) as object) };
    } catch {
      throw problem('bad-forge', `${publicUrl(this.url)}${route} did not answer with JSON, as a Forge does`);
    }
  }

  /** A path is below the Forge's own, which a mirror may have. */
  private async get(route: string): Promise<Buffer | undefined> {
    const { download } = await import('./download.ts');
    const { proxy, token } = this.access;
    const base = new URL(`${this.url}/`);
    const value = token !== undefined && /^[\da-f]{64}$/.test(token) ? `Bearer ${token}` : token;
    const authorization = value === undefined ? undefined : { origin: base.origin, value };
    return download(new URL(route.replace(/^\/+/, ''), base), { proxy, authorization });
  }
}
