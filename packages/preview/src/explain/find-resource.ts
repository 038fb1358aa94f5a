import path from 'node:path';
import { referenceTo } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';
import type { Provenance } from '@bunraku/compiler';
import { capitalizeSegments, closestName, problem } from '@bunraku/values';
import type { Origins } from './origins.ts';

const MAX_SUGGESTIONS = 5;

/** Reads `File[/a]`, `file['/a']`, or the bare name of a class. */
function parseReference(text: string): { type: string; title: string } {
  const [, type = 'class', title = text] = /^@{0,2}(?:::)?([\w:]+)\[(.*)\]$/s.exec(text) ?? [];
  const bare = title.replace(/^(['"])(.*)\1$/s, '$2');
  const isClass = type.toLowerCase() === 'class';
  return { type: capitalizeSegments(type.toLowerCase()), title: isClass ? bare.replace(/^::/, '') : bare };
}

/** The same title under another type, a misspelling, the same file elsewhere, then titles that hold the words. */
function nearNames(type: string, title: string, all: readonly Provenance[]): string[] {
  const wanted = title.toLowerCase();
  const ofType = all.filter((record) => record.type === type);
  const misspelt = closestName(
    title,
    ofType.map((record) => record.title),
  );
  const near = [
    ...all.filter((record) => record.title.toLowerCase() === wanted),
    ...ofType.filter((record) => record.title === misspelt),
    ...ofType.filter((record) => path.basename(record.title) === path.basename(title)),
    ...[...ofType, ...all].filter((record) => record.title.toLowerCase().includes(wanted)),
  ];
  return [...new Set(near)].slice(0, MAX_SUGGESTIONS).map(referenceTo);
}

/** Finds a resource by its title, alias or namevar, even if it stayed out of the catalog. */
export function findResource(asked: string, node: string, index: ResourceIndex, origins: Origins): Provenance {
  const wanted = parseReference(asked);
  const found = origins.find(referenceTo(index.findReference(referenceTo(wanted)) ?? wanted));
  if (found) return found;
  const near = nearNames(wanted.type, wanted.title, origins.all);
  throw problem(
    'unknown-resource',
    `${referenceTo(wanted)} is not in the catalog of ${node}: no code declares it there`,
    {
      hint: near.length > 0 ? `Did you mean ${near.join(' or ')}?` : undefined,
    },
  );
}
