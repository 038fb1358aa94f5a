// After a rollback the agent leaves the run's resources alone, until the catalog asks something else of one of them.
import fs from 'node:fs';
import path from 'node:path';
import { METAPARAMETERS, type Hold } from '@bunraku/catalog';
import { messageOf, problem } from '@bunraku/values';
import { digestOf } from '../system/digest.ts';
import { replaceFile } from '../system/replace-file.ts';
import type { Inventory } from '../transaction/inventory.ts';
import type { RunResource } from '../transaction/run-resource.ts';
import { encodeAttributes, type Wish } from './format.ts';

const FORMAT = 1;

export interface HeldWish extends Wish {
  /** The catalog asks something new of it on every run, such as the time of day, which says nothing of the others. */
  readonly restless?: boolean | undefined;
}

export interface StoredHold {
  readonly run: number;
  readonly since: string;
  readonly wishes: readonly HeldWish[];
}

export const holdsFile = (statedir: string): string => path.join(statedir, 'holds.json');

/** The holds that a catalog ended last, in case its run is taken back. */
const liftedFile = (statedir: string): string => path.join(statedir, 'lifted_holds.json');

export function readHolds(statedir: string): readonly StoredHold[] {
  const file = holdsFile(statedir);
  if (!fs.existsSync(file)) return [];
  try {
    const { format, holds } = JSON.parse(fs.readFileSync(file, 'utf8')) as { format: number; holds: StoredHold[] };
    if (format !== FORMAT) throw new Error(`its format is ${format}, not ${FORMAT}`);
    return holds;
  } catch (error) {
    throw problem('damaged-holds', `Cannot tell what is held after a rollback from ${file}: ${messageOf(error)}`, {
      hint: "'bunraku agent --enable' lifts all holds.",
    });
  }
}

export function writeHolds(statedir: string, holds: readonly StoredHold[]): void {
  if (holds.length === 0) fs.rmSync(holdsFile(statedir), { force: true });
  else replaceFile(holdsFile(statedir), JSON.stringify({ format: FORMAT, holds }), { mode: 0o600 });
}

export function dropHolds(statedir: string): void {
  for (const file of [liftedFile(statedir), holdsFile(statedir)]) fs.rmSync(file, { force: true });
}

/** Puts back the holds that one of these catalogs ended. */
export function reinstateHolds(statedir: string, catalogs: readonly string[]): void {
  const file = liftedFile(statedir);
  if (!fs.existsSync(file)) return;
  const lifted = JSON.parse(fs.readFileSync(file, 'utf8')) as { format: number; catalog: string; holds: StoredHold[] };
  if (lifted.format !== FORMAT || !catalogs.includes(lifted.catalog)) return;
  const others = readHolds(statedir).filter(({ run }) => !lifted.holds.some((hold) => hold.run === run));
  writeHolds(statedir, [...lifted.holds, ...others]);
  fs.rmSync(file);
}

/** What the catalog asks of a resource that it declares. */
export async function wishOf({ ref, declaration, provider, spec, validated }: RunResource): Promise<Wish> {
  const asked = [...declaration.parameters].filter(([name]) => !METAPARAMETERS.has(name));
  const parameters = encodeAttributes(new Map(asked.sort(([a], [b]) => (a < b ? -1 : 1))));
  let sources: string | undefined;
  try {
    sources = validated ? await provider.sourcing?.digest(spec) : undefined;
  } catch {
    // A source that cannot be reached is not one that has changed.
  }
  return { ref, parameters: digestOf(parameters), sources };
}

async function isStillAsked(wish: Wish, resource: RunResource | undefined): Promise<boolean> {
  if (!resource) return false;
  const { parameters, sources = wish.sources } = await wishOf(resource);
  return parameters === wish.parameters && sources === (wish.sources ?? sources);
}

/** Marks the resources that are held, and lifts the holds that this catalog ends. A `trial` lifts none for good. */
export async function applyHolds(
  statedir: string,
  catalog: string | null,
  inventory: Inventory,
  trial: boolean,
): Promise<Hold[]> {
  const stored = readHolds(statedir);
  if (stored.length === 0) return [];
  const resources = new Map(inventory.all().map((resource) => [resource.ref, resource]));
  const standing: StoredHold[] = [];
  for (const hold of stored) {
    const ended = new Set<HeldWish>();
    for (const wish of hold.wishes) if (!(await isStillAsked(wish, resources.get(wish.ref)))) ended.add(wish);
    const wishes = hold.wishes.filter((wish) => !ended.has(wish));
    const cause = wishes.length === 0 ? hold.wishes[0] : [...ended].find(({ restless }) => !restless);
    if (cause) {
      const message = `The hold after the rollback of run ${hold.run} ends: the catalog asks something else of ${cause.ref}`;
      inventory.log({ level: 'notice', message });
      continue;
    }
    standing.push({ ...hold, wishes });
    for (const { ref } of wishes) resources.get(ref)!.held = true;
    inventory.log({
      level: 'warning',
      message:
        `Run ${hold.run} was rolled back, so its resources are held (${wishes.length}) until the catalog asks ` +
        "something else of them, or 'bunraku agent --enable' is run",
    });
  }
  if (!trial && standing.length < stored.length) {
    replaceFile(liftedFile(statedir), JSON.stringify({ format: FORMAT, catalog, holds: stored }), { mode: 0o600 });
    writeHolds(statedir, standing);
  }
  return standing.map(({ run, since, wishes }) => ({ run, since, resources: wishes.map(({ ref }) => ref) }));
}
