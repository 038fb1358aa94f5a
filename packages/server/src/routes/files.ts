import fs from 'node:fs/promises';
import { nameMatcher } from '@bunraku/host';
import type { Environments, RequestedCode } from '../environments.ts';
import { CHECKSUM_TYPES } from '../files/checksums.ts';
import type { DescribeOptions, FileMetadata, FileTree } from '../files/file-tree.ts';
import type { Location, Mounts } from '../files/mounts.ts';
import { refusedIn, restricted } from '../files/restricted.ts';
import { servedPathOf } from '../files/static-catalog.ts';
import { badRequest, HttpError, notFound } from '../http/http-error.ts';
import type { Parameters } from '../http/parameters.ts';
import { json, jsonText, type Call, type Reply, type Route } from '../http/route.ts';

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

interface Listing {
  readonly entries: readonly FileMetadata[];
  readonly json: string;
}

export interface FileServices {
  readonly environments: Environments;
  readonly mounts: Mounts;
  readonly tree: FileTree;
}

export function fileRoutes({ environments, mounts, tree }: FileServices): Route[] {
  const listings = new Map<string, Promise<Listing>>();

  const codeFor = ({ query, caller }: Call): Promise<RequestedCode> =>
    environments.requested(query.environment(), caller!.name, query.get('code_id'));

  function locate({ rest, caller, mayRead }: Call, { layout }: RequestedCode): Location {
    // Before the disk is asked, so that a refusal does not tell what is there.
    if (mayRead && !mayRead(rest) && !mayRead(rest, true)) throw restricted(rest);
    return mounts.locate(layout, rest, caller!.name);
  }

  async function content(call: Call): Promise<Reply> {
    if (call.mayRead?.(call.rest) === false) throw restricted(call.rest);
    const file = await tree.findContent(locate(call, await codeFor(call)));
    if (file === undefined) throw notFound(`file_content ${call.rest}`);
    return { type: 'application/octet-stream', body: (await fs.open(file)).createReadStream() };
  }

  async function list(call: Call, code: RequestedCode): Promise<Listing> {
    const entries = await tree.describe(locate(call, code), describeOptions(call.query));
    if (entries.length === 0) throw notFound(`file_metadatas ${call.rest}`);
    return { entries, json: JSON.stringify(entries) };
  }

  function listPlugins(call: Call, code: RequestedCode): Promise<Listing> {
    // A refusal must not be shared.
    if (call.mayRead) locate(call, code);
    const key = `${code.codeId} ${call.query.encoded}`;
    let listing = listings.get(key);
    if (!listing) {
      const startedAt = performance.now();
      const forget = (): boolean => listings.delete(key);
      listing = list(call, code);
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
        const [found] = await tree.describe(locate(call, await codeFor(call)), {
          ...describeOptions(call.query),
          depth: 0,
        });
        if (!found) throw notFound(`file_metadata ${call.rest}`);
        if (refusedIn([found], call.rest, call.mayRead)) throw restricted(call.rest);
        return json({ ...found, relative_path: null });
      },
    },
    {
      method: 'get',
      path: '/puppet/v3/file_metadatas/*rest',
      access: 'any-certificate',
      async handle(call) {
        const code = await codeFor(call);
        const found = await (call.rest === 'plugins' ? listPlugins(call, code) : list(call, code));
        // Leaving entries out would let an agent that purges a folder delete its copies.
        if (refusedIn(found.entries, call.rest, call.mayRead)) throw restricted(`all that is in ${call.rest}`);
        const listing = jsonText(found.json);
        // Plugins come before the catalog, so this is how our agent learns which version it has them from.
        return code.codeId === undefined ? listing : { ...listing, headers: { 'X-Bunraku-Code-Id': code.codeId } };
      },
    },
    { method: 'get', path: '/puppet/v3/file_content/*rest', access: 'any-certificate', handle: content },
    {
      method: 'get',
      path: '/puppet/v3/static_file_content/*rest',
      access: 'any-certificate',
      handle(call) {
        if (call.query.get('code_id') === undefined) throw badRequest('A code_id parameter must be specified');
        const rest = servedPathOf(call.rest);
        if (rest !== undefined) return content({ ...call, rest });
        throw new HttpError(403, "Forbidden request: only what is in a module's files folder is served");
      },
    },
  ];
}
