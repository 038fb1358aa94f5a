import fs from 'node:fs';
import { DiagnosticError, messageOf, problem, type Hash } from '@bunraku/values';
import { exactValue } from '../database/queryable.ts';
import type { Progress } from '../progress.ts';
import { fieldsOf } from '../reports/loose.ts';
import type { Importer, Inactivity } from './importer.ts';
import { checkShape, FORMAT_VERSIONS, type EntryKind } from './shapes.ts';
import { tarEntries } from './tar-entries.ts';

const CUT_SHORT =
  "PuppetDB stops an export early, without an error, when it holds a deactivated node. Give its URL instead of an archive: 'bunraku import puppetdb https://HOST:8081'.";

export interface Survey {
  readonly entries: number;
  readonly inactive: ReadonlyMap<string, Inactivity>;
  /** Nodes that have a catalog or a report, but no facts. */
  readonly withoutFacts: readonly string[];
}

const kindOf = (path: string): EntryKind | undefined =>
  /(?:^|\/)(facts|catalogs|reports)\/[^./][^/]*\.json$/.exec(path)?.[1] as EntryKind | undefined;

function checkVersions(metadata: string): void {
  const given = fieldsOf(fieldsOf(JSON.parse(metadata)).command_versions);
  for (const [command, version] of Object.entries(FORMAT_VERSIONS)) {
    if (given[command] === version) continue;
    throw new Error(`its ${command} has version ${JSON.stringify(given[command])}, and only ${version} can be read`);
  }
}

/** An archive does not say which nodes had expired, so that is told from their silence before its last activity. */
function expiredAmong(lastHeard: ReadonlyMap<string, number>, ttlSeconds: number): Map<string, Inactivity> {
  const newest = Math.min(
    Date.now(),
    [...lastHeard.values()].reduce((first, second) => Math.max(first, second)),
  );
  const silent = [...lastHeard].filter(([, time]) => ttlSeconds > 0 && time + ttlSeconds * 1000 < newest);
  return new Map(silent.map(([node, time]) => [node, { since: time + ttlSeconds * 1000, expired: true }]));
}

async function readThrough(file: string, ttlSeconds: number, progress: Progress | undefined): Promise<Survey> {
  const megabytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
  const { size } = fs.statSync(file);
  const lastHeard = new Map<string, number>();
  const [withFacts, neverExpiring] = [new Set<string>(), new Set<unknown>()];
  let [entries, hasMetadata] = [0, false];
  for await (const { path, text, offset } of tarEntries(file)) {
    progress?.('MiB of the archive checked', megabytes(offset), megabytes(size));
    const kind = kindOf(path);
    try {
      if (kind) {
        const { certname, producer_timestamp: time } = checkShape(kind, text);
        lastHeard.set(certname, Math.max(lastHeard.get(certname) ?? 0, Date.parse(time)));
        if (kind === 'facts') withFacts.add(certname);
        entries++;
      } else if (/(?:^|\/)export-metadata\.json$/.test(path)) {
        checkVersions(text);
        hasMetadata = true;
      } else if (/\/configure.expiration\/[^./][^/]*\.json$/.test(path)) {
        const { certname, expire } = fieldsOf(JSON.parse(text));
        if (fieldsOf(expire).facts === false) neverExpiring.add(certname);
      }
    } catch (error) {
      throw new Error(`${path}: ${messageOf(error)}`, { cause: error });
    }
  }
  if (!hasMetadata) throw new Error("it has no export-metadata.json, so it is not one of PuppetDB's exports");
  // Facts come last.
  if (withFacts.size === 0) {
    const lacking = entries === 0 ? 'no nodes' : 'no facts';
    throw problem('bad-archive', `Cannot import ${file}: it holds ${lacking}, so it was cut short`, {
      hint: CUT_SHORT,
    });
  }
  const inactive = expiredAmong(lastHeard, ttlSeconds);
  for (const node of neverExpiring) inactive.delete(node as string);
  return { entries, inactive, withoutFacts: [...lastHeard.keys()].filter((node) => !withFacts.has(node)) };
}

/** Reads the whole archive, so that a bad one is refused before anything is written. */
export function surveyArchive(file: string, ttlSeconds: number, progress: Progress | undefined): Promise<Survey> {
  return readThrough(file, ttlSeconds, progress).catch((error: unknown) => {
    throw error instanceof DiagnosticError
      ? error
      : problem('bad-archive', `Cannot import ${file}: ${messageOf(error)}`);
  });
}

export async function takeArchive(file: string, importer: Importer, advance: () => void): Promise<void> {
  for await (const { path, text } of tarEntries(file)) {
    const kind = kindOf(path);
    if (!kind) continue;
    await importer.take(kind, exactValue(text) as Hash);
    advance();
  }
}
