import fs from 'node:fs/promises';
import { nameMatcher } from '@bunraku/host';
import { CHECKSUM_TYPES } from '../files/checksums.ts';
import { FileTree, type DescribeOptions } from '../files/file-tree.ts';
import type { Location, Mounts } from '../files/mounts.ts';
import { badRequest, notFound } from '../http/http-error.ts';
import type { Parameters } from '../http/parameters.ts';
import { json, jsonText, type Call, type Route } from '../http/route.ts';

/** Every run lists all plugins. A listing is shared for this many times as long as it took to make. */
const LISTING_REUSE_FACTOR = 10;
const MAX_LISTING_REUSE_MS = 1000;

function wholeNumber(query: Parameters, name: string): number | undefined {
  const value = query.get(name);
  if (value !== undefined && !/^-?\d+$/.test(value)) throw badRequest(`${name} must be a whole number, not '${value}'`);
  return value === undefined ? undefined : Number(value);
}

function describeOptions(query: Parameters): DescribeOptions {
  const isIgnored = nameMatcher(query.all('ignore'));
  const recurses = query.oneOf('recurse', ['false', 'true', 'remote']) !== 'false';
  const maxFiles = wholeNumber(query, 'max_files') ?? 0;
  return {
    links: query.oneOf('links', ['manage', 'follow']),
    checksumType: query.oneOf('checksum_type', CHECKSUM_TYPES),
    permissions: query.oneOf('source_permissions', ['ignore', 'use', 'use_when_creating']) !== 'ignore',
    depth: recurses ? (wholeNumber(query, 'recurselimit') ?? Infinity) : 0,
    maxFiles: maxFiles > 0 ? maxFiles : Infinity,
    isIgnored,
  };
}

export function fileRoutes(mounts: Mounts): Route[] {
  const tree = new FileTree();
  const listings = new Map<string, Promise<string>>();

  const locate = ({ query, rest, caller }: Call): Location => mounts.locate(query.environment(), rest, caller!.name);

  async function list(call: Call): Promise<string> {
    const listing = await tree.describe(locate(call), describeOptions(call.query));
    if (listing.length === 0) throw notFound(`file_metadatas ${call.rest}`);
    return JSON.stringify(listing);
  }

  function listPlugins(call: Call): Promise<string> {
    const key = call.query.encoded;
    let listing = listings.get(key);
    if (!listing) {
      const startedAt = performance.now();
      const forget = (): boolean => listings.delete(key);
      listing = list(call);
      listings.set(key, listing);
      listing.then(() => {
        const reuseMs = Math.min(MAX_LISTING_REUSE_MS, (performance.now() - startedAt) * LISTING_REUSE_FACTOR);
        setTimeout(forget, reuseMs).unref();
      }, forget);
    }
    return listing;
  }

  return [
    {
      method: 'get',
      path: '/puppet/v3/file_metadata/*rest',
      access: 'any-certificate',
      async handle(call) {
        const [found] = await tree.describe(locate(call), { ...describeOptions(call.query), depth: 0 });
        if (!found) throw notFound(`file_metadata ${call.rest}`);
        return json({ ...found, relative_path: null });
      },
    },
    {
      method: 'get',
      path: '/puppet/v3/file_metadatas/*rest',
      access: 'any-certificate',
      handle: async (call) => jsonText(await (call.rest === 'plugins' ? listPlugins(call) : list(call))),
    },
    {
      method: 'get',
      path: '/puppet/v3/file_content/*rest',
      access: 'any-certificate',
      async handle(call) {
        const file = await tree.findContent(locate(call));
        if (file === undefined) throw notFound(`file_content ${call.rest}`);
        return { type: 'application/octet-stream', body: (await fs.open(file)).createReadStream() };
      },
    },
  ];
}
