import fs from 'node:fs/promises';
import { digestOfPlugins, FILE_BATCH_PATH, HELD_HEADER, MAX_FILE_BATCH, pluginMode } from '@bunraku/catalog';
import { nameMatcher } from '@bunraku/host';
import type { Environments, RequestedCode } from '../environments.ts';
import { CHECKSUM_TYPES } from '../files/checksums.ts';
import { realPaths, type DescribeOptions, type FileMetadata, type FileTree } from '../files/file-tree.ts';
import type { Location, Mounts } from '../files/mounts.ts';
import { refusedIn, restricted } from '../files/restricted.ts';
import { servedPathOf } from '../files/static-catalog.ts';
import { badRequest, HttpError, notFound } from '../http/http-error.ts';
import type { Parameters } from '../http/parameters.ts';
import { json, jsonBody, jsonText, NO_CONTENT, type Call, type Guard, type Reply, type Route } from '../http/route.ts';

/** Every run lists all plugins. A listing is shared for this many times as long as it took to make. */
const LISTING_REUSE_FACTOR = 10;
const MAX_LISTING_REUSE_MS = 1000;
const MAX_BATCH_BYTES = 2 ** 20;
/** Each may hold a file open. */
const DESCRIBED_AT_ONCE = 50;

const METADATA: Guard = { method: 'get', path: '/puppet/v3/file_metadata/*rest', access: 'any-certificate' };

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

/** Its two forms are made when they are first needed. */
interface Listing {
  readonly entries: readonly FileMetadata[];
  json?: string;
  digest?: string;
}

/** That of an agent's faithful copy. */
function digestOfCopy(entries: readonly FileMetadata[]): string {
  const files = entries.filter(({ type }) => type === 'file');
  return digestOfPlugins(
    new Map(files.map((file) => [file.relative_path!, { mode: pluginMode(file.mode), checksum: file.checksum.value }])),
  );
}

function pathsIn(call: Call): string[] {
  const { paths } = jsonBody(call);
  if (Array.isArray(paths) && paths.length <= MAX_FILE_BATCH && paths.every((path) => typeof path === 'string'))
    return paths;
  throw badRequest(`paths must be a list of at most ${MAX_FILE_BATCH} texts`);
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

  function locate({ caller, mayRead }: Call, { layout }: RequestedCode, rest: string): Location {
    // Before the disk is asked, so that a refusal does not tell what is there.
    if (mayRead && !mayRead(rest) && !mayRead(rest, true)) throw restricted(rest);
    return mounts.locate(layout, rest, caller!.name);
  }

  async function content(call: Call): Promise<Reply> {
    if (call.mayRead?.(call.rest) === false) throw restricted(call.rest);
    const file = await tree.findContent(locate(call, await codeFor(call), call.rest));
    if (file === undefined) throw notFound(`file_content ${call.rest}`);
    return { type: 'application/octet-stream', body: (await fs.open(file)).createReadStream() };
  }

  async function list(call: Call, code: RequestedCode): Promise<Listing> {
    const entries = await tree.describe(locate(call, code, call.rest), describeOptions(call.query));
    if (entries.length === 0) throw notFound(`file_metadatas ${call.rest}`);
    return { entries };
  }

  function listPlugins(call: Call, code: RequestedCode): Promise<Listing> {
    // A refusal must not be shared.
    if (call.mayRead) locate(call, code, call.rest);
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

  /** Gives null for a file that is missing. */
  async function describer(call: Call): Promise<(path: string) => Promise<FileMetadata | null>> {
    const code = await codeFor(call);
    const options = { ...describeOptions(call.query), depth: 0 };
    const realPath = realPaths();
    return async (path) => {
      const [found] = await tree.describe(locate(call, code, path), options, realPath);
      if (found && refusedIn([found], path, call.mayRead)) throw restricted(path);
      return found ? { ...found, relative_path: null } : null;
    };
  }

  async function describeBatch(call: Call): Promise<Reply> {
    const paths = pathsIn(call);
    const describe = await describer(call);
    const attempt = async (path: string): Promise<unknown> =>
      !call.isRefusedAt(
        METADATA,
        METADATA.path.replace('*rest', () => path),
      ) && describe(path);
    const answers = [];
    for (let at = 0; at < paths.length; at += DESCRIBED_AT_ONCE) {
      const some = paths.slice(at, at + DESCRIBED_AT_ONCE);
      answers.push(...(await Promise.all(some.map((path) => attempt(path).catch(() => false)))));
    }
    return json(answers);
  }

  return [
    {
      ...METADATA,
      async handle(call) {
        const found = await (await describer(call))(call.rest);
        if (!found) throw notFound(`file_metadata ${call.rest}`);
        return json(found);
      },
    },
    {
      method: 'post',
      path: FILE_BATCH_PATH,
      access: 'any-certificate',
      maxBodyBytes: MAX_BATCH_BYTES,
      handle: describeBatch,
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
        // Plugins come before the catalog, so this is how our agent learns which version it has them from.
        const headers: Reply['headers'] = code.codeId === undefined ? {} : { 'X-Bunraku-Code-Id': code.codeId };
        const held = call.headers[HELD_HEADER];
        if (held !== undefined && held === (found.digest ??= digestOfCopy(found.entries))) {
          return { ...NO_CONTENT, headers: { ...headers, [HELD_HEADER]: held } };
        }
        return { ...jsonText((found.json ??= JSON.stringify(found.entries))), headers };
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
