import type { CompilerSettings } from '@bunraku/compiler';
import { layoutAt } from '@bunraku/site';
import { moduleDigest } from './module-sources.ts';
import { OTHER_STATEMENTS, puppetfileEntries } from './puppetfile.ts';
import type { Side } from './sides.ts';

/**
 * What the sides' Puppetfiles say is different while their files do not, because it could not be supplied: modules by
 * name, and `Puppetfile` for its other statements. Deployed environments are what they are, whatever theirs say.
 */
export function uncomparedModules(from: Side, to: Side, settings: CompilerSettings): string[] {
  if (from.kind !== 'code' || to.kind !== 'code' || (from.version.root ?? to.version.root) === undefined) return [];
  const [older, newer] = [layoutAt(from.version, settings)!, layoutAt(to.version, settings)!];
  const [before, after] = [puppetfileEntries(older.root), puppetfileEntries(newer.root)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .flatMap((name) => {
      if (
        from.listed &&
        to.listed &&
        (name === OTHER_STATEMENTS || [from, to].every(({ listed }) => listed!.includes(name)))
      )
        return [];
      if (name === OTHER_STATEMENTS) return from.relocation || to.relocation ? 'Puppetfile' : [];
      return moduleDigest(name, older.modulepath) === moduleDigest(name, newer.modulepath) ? name : [];
    })
    .sort();
}
