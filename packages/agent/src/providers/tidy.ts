import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { nameMatcher } from '@bunraku/host';
import { problem, type Log } from '@bunraku/values';
import { userNamed } from '../system/named-accounts.ts';
import { attributesOf } from './changes.ts';
import { ParameterReader, wholeNumber } from './parameter-reader.ts';
import { IN_SYNC, type Generated, type Provider, type ProviderContext, type Resource } from './provider.ts';

interface TidySpec {
  readonly resource: Resource;
  readonly root: string;
  readonly depth: number;
  readonly maxFiles: number;
  readonly matches: (name: string) => boolean;
  readonly ageSeconds: number | undefined;
  readonly sizeBytes: number | undefined;
  readonly clock: 'atime' | 'mtime' | 'ctime';
  readonly removesDirectories: boolean;
}

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const BYTES = { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const FILES_WORTH_A_WARNING = 1000;

/** A number and a unit, of which only the first letter counts. */
function quantityOf(
  reader: ParameterReader,
  name: string,
  units: Record<string, number>,
  usual: string,
): number | undefined {
  const letters = Object.keys(units);
  const expected = `a string, such as '1${usual}', of a number and one of ${letters.join(', ')}`;
  const text = reader.string(name, new RegExp(`^\\d+([${letters.join('')}]\\w*)?$`, 'i'), expected);
  if (text === undefined) return undefined;
  const [, digits = '', unit = usual] = /^(\d+)(\D)?/.exec(text)!;
  const count = wholeNumber(digits);
  if (count === undefined) throw reader.unexpected(name, 'octal if it starts with 0');
  return count * units[unit.toLowerCase()]!;
}

function rootOf(reader: ParameterReader): string {
  const given = reader.string('path') || reader.missing('path');
  const [tilde, user] = /^~([^/]*)/.exec(given) ?? [];
  if (tilde === undefined) return path.resolve(given);
  const home = user ? userNamed(user)?.home : os.homedir();
  if (home === undefined) throw reader.invalid('path', `there is no user ${user}`);
  return path.resolve(home + given.slice(tilde.length));
}

function validate(resource: Resource, log: Log): TidySpec {
  const reader = new ParameterReader(resource);
  reader.warnOfUnused(['backup'], 'tidy', log);
  const recurse = reader.matching('recurse', /^(true|false|inf|\d+)$/, 'true, false or a depth') ?? 'false';
  const depth = recurse === 'false' ? 0 : /\d/.test(recurse) ? reader.integer('recurse')! : Infinity;
  const patterns = reader.texts('matches');
  if (patterns && depth === 0)
    throw reader.invalid('matches', "Tidy can't use matches with recurse 0, false, or undef");
  return {
    resource,
    root: rootOf(reader),
    depth,
    maxFiles: Number(reader.matching('max_files', /^\d+$/, 'a whole number') ?? 0),
    matches: patterns ? nameMatcher(patterns, { dot: true }) : () => true,
    ageSeconds: quantityOf(reader, 'age', SECONDS, 'd'),
    sizeBytes: quantityOf(reader, 'size', BYTES, 'k'),
    clock: reader.choice('type', ['atime', 'mtime', 'ctime']) ?? 'atime',
    removesDirectories: reader.flag('rmdirs') ?? false,
  };
}

/** With both an age and a size, either is enough. */
function isDue({ ageSeconds, sizeBytes, clock }: TidySpec, stat: fs.Stats): boolean {
  if (ageSeconds === undefined && sizeBytes === undefined) return true;
  const age = Math.floor(Date.now() / 1000) - Math.floor(stat[`${clock}Ms`] / 1000);
  return age >= (ageSeconds ?? Infinity) || stat.size >= (sizeBytes ?? Infinity);
}

function generate(spec: TidySpec, { resources, log }: ProviderContext): Generated[] {
  const doomed: Generated[] = [];
  let seen = 0;

  /** Whether the file goes. A directory goes only if all that is in it does, so nothing is removed unexamined. */
  function visit(file: string, depth: number): boolean {
    const stat = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stat) return false;
    if (++seen > spec.maxFiles && spec.maxFiles > 0) {
      throw problem(
        'too-many-files',
        `The directory '${spec.root}' contains more entries than max_files, ${spec.maxFiles}`,
      );
    }
    const isDirectory = stat.isDirectory();
    const isListed = isDirectory && (depth < spec.depth || spec.removesDirectories);
    const children = isListed ? fs.readdirSync(file).map((name) => path.join(file, name)) : [];
    const kept = depth < spec.depth ? children.filter((child) => !visit(child, depth + 1)) : children;
    if (isDirectory && (!spec.removesDirectories || kept.length > 0)) return false;
    if (resources.find('file', file) || !spec.matches(path.basename(file)) || !isDue(spec, stat)) return false;
    const require = children.length > 0 ? children.map((child) => `File[${child}]`) : undefined;
    const parameters = attributesOf({ ensure: 'absent', force: isDirectory, backup: false, require });
    doomed.push({ type: 'file', title: file, parameters, unjournaled: true });
    return true;
  }

  visit(spec.root, 0);
  if (spec.maxFiles === 0 && seen > FILES_WORTH_A_WARNING) {
    const message = `The directory '${spec.root}' contains ${seen} entries, which makes for a slow run; set max_files to silence this`;
    log({ level: 'warning', message });
  }
  if (doomed.length > 0) spec.resource.log('notice', `Tidying ${doomed.length} files`);
  return doomed.sort((a, b) => (a.title < b.title ? 1 : -1));
}

export const tidyProvider = (context: ProviderContext): Provider<TidySpec> => ({
  validate: (resource) => validate(resource, context.log),
  generation: { generate: (spec) => generate(spec, context), depthFirst: () => true },
  plan: () => IN_SYNC,
});
