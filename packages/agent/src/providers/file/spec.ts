import path from 'node:path';
import { Binary, isArray } from '@bunraku/values';
import { CONTEXT_PARTS, type ContextPart } from '../../system/selinux.ts';
import { accountOf, ParameterReader } from '../parameter-reader.ts';
import type { Resource } from '../provider.ts';
import { CHECKSUM_TYPES, isTimeType, isValidChecksum } from './checksum.ts';
import { isMode } from './mode.ts';
import type { MetadataQuery } from './services.ts';
import type { FoundSource } from './sources.ts';

const KINDS = ['absent', 'present', 'file', 'directory', 'link'] as const;
const READ_ONLY = ['type', 'ctime', 'mtime'];
const CHECKSUMS = [...CHECKSUM_TYPES, 'etag'];
const SOURCE = /^(\/|(file|puppet):\/|https?:\/\/)/i;
const NONE: readonly never[] = [];

export type Ensure = (typeof KINDS)[number];

type Content = string | Uint8Array;

export interface Recursion {
  readonly remoteOnly: boolean;
  readonly limit: number | undefined;
  readonly maxFiles: number;
  readonly ignore: readonly string[];
  readonly purge: boolean;
  readonly allSources: boolean;
}

/** Where a property has several values, any of them will do and the first is the one that is set. */
export interface FileSpec extends MetadataQuery {
  readonly resource: Resource;
  readonly path: string;
  /** Recursion over a link's target turns it into `directory`. */
  ensure: Ensure | undefined;
  readonly content: Content | undefined;
  readonly sources: readonly string[];
  /** Set when recursion has already found the source. */
  found: FoundSource | undefined;
  /** The source's checksum, once a plan has worked it out. */
  sourceDigest: string | undefined;
  /** With its type in front. */
  readonly knownChecksum: string | undefined;
  readonly targets: readonly string[];
  readonly owners: readonly string[];
  readonly groups: readonly string[];
  readonly modes: readonly string[];
  /** A part without a value is left alone, whatever the policy says. */
  readonly context: readonly (readonly [ContextPart, string | undefined])[];
  readonly defaultContext: boolean;
  readonly replace: boolean;
  readonly force: boolean;
  readonly showDiff: boolean;
  /** A suffix that starts with a dot, or a bucket's name. */
  readonly backup: string | undefined;
  readonly validation: string | undefined;
  readonly validationMark: string;
  readonly stagingLocation: string | undefined;
  readonly recursion: Recursion | undefined;
}

export const normalizePath = (file: string): string =>
  /\/\/|\/\.\.?(\/|$)|.\/$/.test(file) ? path.resolve(file) : file;

function readContents(reader: ParameterReader): readonly Content[] {
  const value = reader.resource.parameters.get('content');
  if (value === undefined) return NONE;
  return (isArray(value) ? value : [value]).map((content) => {
    if (typeof content === 'string') return content;
    if (content instanceof Binary) return content.bytes;
    throw reader.invalid('content', 'expects a String or Binary');
  });
}

function readModes(reader: ParameterReader): readonly string[] {
  const value = reader.resource.parameters.get('mode');
  if (value === undefined) return NONE;
  return (isArray(value) ? value : [value]).map((mode) => {
    if (typeof mode !== 'string') throw reader.invalid('mode', "The file mode must be a string, such as '0644'");
    if (!isMode(mode)) throw reader.invalid('mode', `The file mode specification is invalid: "${mode}"`);
    return mode;
  });
}

function readGroups(reader: ParameterReader): readonly string[] {
  const expected = "a group's name or number";
  if (reader.resource.parameters.get('group') === false) throw reader.unexpected('group', expected);
  return reader.allMatching('group', /./, expected)?.map(accountOf) ?? NONE;
}

function readRecursion(reader: ParameterReader): Recursion | undefined {
  const recurse = reader.choice('recurse', ['true', 'false', 'remote']) ?? 'false';
  const limit = reader.integer('recurselimit', 0);
  const maxFiles = reader.matching('max_files', /^(\d+|-1)$/, 'a whole number, or -1');
  const purge = reader.flag('purge') ?? false;
  const allSources = reader.choice('sourceselect', ['first', 'all']) === 'all';
  const ignore = reader.resource.parameters.get('ignore') ?? false;
  if (ignore !== false && typeof ignore !== 'string' && !isArray(ignore)) {
    throw reader.invalid('ignore', 'expects a pattern or an array of patterns');
  }
  if (recurse === 'false') {
    if (limit !== undefined)
      reader.resource.log('warning', 'Possible error: recurselimit is set but not recurse, no recursion will happen');
    return undefined;
  }
  if (recurse === 'remote' && !reader.has('source')) throw reader.invalid('recurse', 'remote recursion needs a source');
  return {
    remoteOnly: recurse === 'remote',
    limit,
    maxFiles: Number(maxFiles ?? 0),
    ignore: ignore === false ? NONE : reader.texts('ignore')!,
    purge,
    allSources,
  };
}

function readKnownChecksum(reader: ParameterReader, type: string): string | undefined {
  const value = reader.text('checksum_value');
  if (value === undefined) return undefined;
  if (!isValidChecksum(type, value))
    throw reader.invalid('checksum_value', `'${value}' is not a valid ${type} checksum`);
  if (!reader.has('content') && !reader.has('source')) {
    reader.resource.log('warning', 'Checksum value is ignored unless content or source are specified');
  }
  return `{${type}}${isTimeType(type) ? value : value.toLowerCase()}`;
}

function readBackup(reader: ParameterReader): string | undefined {
  const value = reader.resource.parameters.get('backup') ?? false;
  const first = isArray(value) ? value[0] : value;
  if (typeof first !== 'string' && typeof first !== 'boolean')
    throw reader.unexpected('backup', 'a string or a boolean');
  const backup = String(first);
  if (backup.startsWith('.') && backup.includes('/')) throw reader.invalid('backup', 'a suffix cannot hold a slash');
  return backup === 'false' ? undefined : backup === 'true' ? '.puppet-bak' : backup;
}

export function readFile(resource: Resource): FileSpec {
  const reader = new ParameterReader(resource);
  const isGiven = (name: string): boolean => resource.parameters.has(name);
  if (READ_ONLY.some(isGiven)) throw reader.invalid(READ_ONLY.find(isGiven)!, 'it is read-only');
  const file = reader.string('path') ?? '';
  if (!file.startsWith('/') || file.includes('\0')) {
    throw reader.invalid('path', `File paths must be fully qualified, not '${file}'`);
  }
  const given = reader.matching('ensure', /^/, 'a string');
  if (given === '' || resource.parameters.get('ensure') === true)
    throw reader.invalid('ensure', `expects one of ${KINDS.join(', ')}, or a link's target`);
  const kind = given === 'false' ? 'absent' : KINDS.find((known) => known === given);
  const isLinkTo = given !== undefined && !kind;
  const named = reader.allMatching('target', /./, 'a path');
  const targets = named ? (reader.isSet('target') ? named : NONE) : isLinkTo ? [given] : NONE;
  // Unlike any other property, of several contents only the last counts.
  const content = readContents(reader).at(-1);
  const sources = reader.allMatching('source', SOURCE, 'a full path, or a puppet, file, http or https URL') ?? NONE;
  if (Number(content !== undefined) + Number(reader.has('source')) + Number(targets.length > 0) > 1) {
    throw reader.invalid('content', 'You cannot specify more than one of content, source, target');
  }
  const chosen = reader.choice('checksum', CHECKSUMS) ?? 'sha256';
  // Only a web server has an ETag. Whatever else is compared with it goes by MD5, as in OpenVox.
  const checksumType = chosen === 'etag' ? 'md5' : chosen;
  if ((checksumType === 'none' && sources.length > 0) || (content !== undefined && /time|none/.test(checksumType))) {
    throw reader.invalid(
      'checksum',
      `You cannot specify ${content === undefined ? 'source' : 'content'} with '${checksumType}'`,
    );
  }
  return {
    resource,
    path: normalizePath(file),
    ensure: kind ?? (isLinkTo || targets.length > 0 ? 'link' : content === undefined ? undefined : 'file'),
    content,
    sources,
    found: undefined,
    sourceDigest: undefined,
    checksumType,
    trustsEtag: chosen === 'etag',
    knownChecksum: readKnownChecksum(reader, checksumType),
    targets: targets[0] === 'notlink' ? NONE : targets,
    owners: reader.alternatives('owner').map(accountOf),
    groups: readGroups(reader),
    modes: readModes(reader),
    context: CONTEXT_PARTS.some(isGiven)
      ? CONTEXT_PARTS.filter(isGiven).map((part) => [part, reader.text(part)])
      : NONE,
    defaultContext: !reader.boolean('selinux_ignore_defaults'),
    links: reader.choice('links', ['manage', 'follow']) ?? 'manage',
    sourcePermissions: reader.choice('source_permissions', ['ignore', 'use', 'use_when_creating']) ?? 'ignore',
    replace: reader.flag('replace') ?? true,
    force: reader.flag('force') ?? false,
    showDiff: reader.flag('show_diff') ?? true,
    backup: readBackup(reader),
    validation: reader.text('validate_cmd'),
    validationMark: reader.text('validate_replacement') ?? '%',
    stagingLocation: reader.absolutePath('staging_location'),
    recursion: readRecursion(reader),
  };
}
