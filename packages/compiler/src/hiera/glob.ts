/** File patterns as Ruby's `Dir.glob` reads them, in its order, which decides which file wins. */
import fs from 'node:fs';
import { compareText, messageOf, problem } from '@bunraku/values';
import type { FileCache } from '../loader/file-cache.ts';

/** Alternatives stay in the order written. */
function expandBraces(pattern: string): string[] {
  let depth = 0;
  const cuts: number[] = [];
  for (const { 0: token, index } of pattern.matchAll(/\\.|[{,}]/g)) {
    if ((token === '{' && depth++ === 0) || (token === ',' && depth === 1)) cuts.push(index);
    if (token !== '}' || depth === 0 || --depth > 0) continue;
    const [before, after] = [pattern.slice(0, cuts[0]), pattern.slice(index + 1)];
    return cuts.flatMap((cut, at) => expandBraces(before + pattern.slice(cut + 1, cuts[at + 1] ?? index) + after));
  }
  return [pattern];
}

function segmentMatcher(segment: string): RegExp {
  const source = segment.replaceAll(/\[([!^]?)([^\]]+)\]|\\?./gs, (token, negated?: string, set?: string) => {
    if (set !== undefined) return `[${negated ? '^' : ''}${set}]`;
    if (token === '*') return '.*';
    return token === '?' ? '.' : token.at(-1)!.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  });
  try {
    return new RegExp(`^${segment.startsWith('.') ? '' : '(?!\\.)'}${source}$`, 's');
  } catch {
    throw problem('bad-hiera-config', `Invalid glob '${segment}'`);
  }
}

function listFolder(folder: string): readonly fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
  } catch (error) {
    throw problem('unreadable-file', `Cannot read ${folder}: ${messageOf(error)}`);
  }
}

function walk(files: FileCache, at: string, segments: readonly string[]): string[] {
  const [segment, ...rest] = segments;
  if (segment === undefined) return files.isFile(at) ? [at] : [];
  if (!/[*?[]/.test(segment)) return walk(files, `${at}/${segment.replaceAll(/\\(.)/g, '$1')}`, rest);
  const entries = files.isDirectory(at || '/') ? files.read(at || '/', listFolder)! : [];
  const isRecursive = segment === '**' && rest.length > 0;
  if (isRecursive && rest[0] === '**') return walk(files, at, rest);
  const matcher = segmentMatcher(isRecursive ? rest[0]! : segment);
  return entries.flatMap((entry) => {
    const inside = `${at}/${entry.name}`;
    const here = matcher.test(entry.name) ? walk(files, inside, isRecursive ? rest.slice(1) : rest) : [];
    // `**` enters neither hidden folders nor links, so it cannot loop.
    const descends = isRecursive && entry.isDirectory() && !entry.name.startsWith('.');
    return descends ? [...here, ...walk(files, inside, segments)] : here;
  });
}

/** The files that match an absolute pattern. */
export function glob(files: FileCache, pattern: string): string[] {
  return expandBraces(pattern).flatMap((plain) => walk(files, '', plain.split('/').filter(Boolean)));
}
