/** Which of the things that a compile of the newer side reads would be different on the older side. */
import path from 'node:path';
import { ANYTHING, THE_PLACE, type CompilerSettings } from '@bunraku/compiler';
import { diskHost } from '@bunraku/host/disk';
import { layoutAt } from '@bunraku/site';
import { DiagnosticError } from '@bunraku/values';
import type { CodeSide } from './sides.ts';

/** A larger file counts as different unless both sides have the very same one. */
const MAX_COMPARED_BYTES = 64 * 2 ** 20;

/** A file or folder as a compile names it, and where each side has it. */
interface Pair {
  readonly named: string;
  readonly from: string;
  readonly to: string;
}

const isWithin = (file: string, folder: string): boolean => file === folder || file.startsWith(`${folder}/`);

/** All that the paths of a side's compile start from. */
function startingPoints({ version }: CodeSide, settings: CompilerSettings): (string | undefined)[] | undefined {
  const layout = layoutAt(version, settings);
  if (!layout || layout.overruledBy !== undefined) return undefined;
  const hieraConfig = version.paths?.hieraConfig ?? settings.hieraConfig;
  return [layout.root, layout.manifest, hieraConfig && path.dirname(hieraConfig), ...layout.modulepath];
}

/** As the side's catalogs name it. */
function shown({ relocation, version: { root, deployed } }: CodeSide, file: string): string {
  const [actual, name] = deployed ? [root, deployed.link] : [relocation?.copy, relocation?.original];
  return actual !== undefined && isWithin(file, actual) ? name! + file.slice(actual.length) : file;
}

/** A deployed version has its own files behind the environment's link. */
function linkPairs(from: CodeSide, to: CodeSide): Pair[] {
  const behind = ({ version: { root, deployed } }: CodeSide, link: string): string =>
    deployed?.link === link ? root! : link;
  const links = new Set([from, to].flatMap(({ version }) => version.deployed?.link ?? []));
  return Array.from(links, (link) => ({ named: link, from: behind(from, link), to: behind(to, link) }));
}

function areSame(from: string, to: string, withListing: boolean): boolean {
  const [older, newer] = [diskHost.stat(from), diskHost.stat(to)];
  if (!older || !newer || older.kind !== newer.kind) return older === newer;
  if (older.kind === 'directory') {
    return !withListing || JSON.stringify(diskHost.list(from)) === JSON.stringify(diskHost.list(to));
  }
  if (older.kind !== 'file') return false;
  if (older.fingerprint === newer.fingerprint) return true;
  return diskHost.readBytes(from, MAX_COMPARED_BYTES).equals(diskHost.readBytes(to, MAX_COMPARED_BYTES));
}

export class Counterparts {
  private readonly verdicts = new Map<string, boolean>();

  private constructor(
    private readonly pairs: readonly Pair[],
    isSamePlace: boolean,
  ) {
    this.verdicts.set(ANYTHING, true).set(THE_PLACE, !isSamePlace);
  }

  /** Undefined where the sides are laid out too differently to tell. */
  static of(from: CodeSide, to: CodeSide, settings: CompilerSettings): Counterparts | undefined {
    if (from.environments ?? to.environments) return undefined;
    const [older, newer] = [startingPoints(from, settings), startingPoints(to, settings)];
    if (!older || older.length !== newer?.length || older.some((each, at) => !each !== !newer[at])) return undefined;
    const pairs = newer.flatMap((named, at) => (named ? { named, from: older[at]!, to: named } : []));
    const isSamePlace =
      from.version.environment === to.version.environment &&
      pairs.every((pair) => shown(from, pair.from) === shown(to, pair.to));
    // A revision has its own copy of all the repository, which may be more than the environment.
    const original = from.relocation?.original ?? to.relocation?.original;
    const treeOf = ({ relocation }: CodeSide): string =>
      relocation && relocation.original === original ? relocation.copy : original!;
    const trees = original === undefined ? [] : [{ named: treeOf(to), from: treeOf(from), to: treeOf(to) }];
    const all = [...pairs, ...trees, ...linkPairs(from, to)];
    return new Counterparts(
      all.filter((pair) => pair.from !== pair.to),
      isSamePlace,
    );
  }

  /** Takes what `onRead` is told. */
  differs(read: string): boolean {
    let verdict = this.verdicts.get(read);
    if (verdict === undefined) this.verdicts.set(read, (verdict = this.compare(read)));
    return verdict;
  }

  /** Where a path can have come from several starting points, it must be the same from each. */
  private compare(read: string): boolean {
    try {
      return this.pairs.some(({ named, from, to }) => {
        const rest = read.slice(named.length);
        return isWithin(read, named) && !areSame(from + rest, to + rest, read.endsWith('/'));
      });
    } catch (error) {
      if (error instanceof DiagnosticError) return true;
      throw error;
    }
  }
}
