import fs from 'node:fs';
import path from 'node:path';
import { draftIn, makeWayTo, remove, withDraft } from './folders.ts';
import { keyOf, type LockedModule } from './origins.ts';
import type { Trees } from './trees.ts';

const COPIES_AT_ONCE = 2;

/** No batch has the same tree twice, since a copy has the tree's name. */
function batchesOf(modules: readonly LockedModule[]): Map<string, LockedModule>[] {
  const batches: Map<string, LockedModule>[] = [];
  for (const module of modules) {
    const key = keyOf(module.origin);
    const open = batches.find((batch) => batch.size < modules.length / COPIES_AT_ONCE && !batch.has(key));
    if (open) open.set(key, module);
    else batches.push(new Map([[key, module]]));
  }
  return batches;
}

const nameOf = ({ origin, folder }: LockedModule): string => `${keyOf(origin)} ${folder}`;

/**
 * Modules on their way from the cache into one environment. Each is copied into a folder of its own, which can begin
 * before the others are known. Only the last step follows the environment's own links.
 */
export class Installation {
  private readonly copies = new Map<string, Promise<string>>();

  private constructor(
    private readonly scratch: string,
    private readonly trees: Trees,
    private readonly provide: (modules: readonly LockedModule[]) => Promise<unknown>,
  ) {}

  /** `parent` is on the environment's file system. `provide` sees to it that the modules' trees are there and sound. */
  static use<Result>(
    parent: string,
    trees: Trees,
    provide: Installation['provide'],
    work: (installation: Installation) => Promise<Result>,
  ): Promise<Result> {
    return withDraft(parent, (scratch) => {
      const installation = new Installation(scratch, trees, provide);
      return work(installation).finally(() => Promise.allSettled(installation.copies.values()));
    });
  }

  /** Begins to copy modules that are likely to be wanted. */
  prepare(modules: readonly LockedModule[]): void {
    const lacking = modules.filter((module) => !this.copies.has(nameOf(module)));
    if (lacking.length === 0) return;
    const provided = this.provide(lacking);
    for (const batch of batchesOf(lacking)) {
      const copied = provided.then(() => this.trees.copy([...batch.keys()], draftIn(this.scratch)));
      for (const [at, module] of [...batch.values()].entries()) {
        const copy = copied.then((folders) => folders[at]!);
        this.copies.set(nameOf(module), copy);
        // The fault may be that of another module, which is not wanted after all.
        copy.catch(() => this.copies.delete(nameOf(module)));
      }
    }
  }

  /** Puts modules into their folders below `root`, in place of what is there. */
  async finish(modules: readonly LockedModule[], root: string): Promise<void> {
    await Promise.allSettled(this.copies.values());
    this.prepare(modules);
    // One may lie inside another.
    const ordered = modules.toSorted((a, b) => a.folder.length - b.folder.length);
    const copies = await Promise.all(ordered.map((module) => this.copies.get(nameOf(module))!));
    fs.mkdirSync(root, { recursive: true });
    for (const [at, { folder, excludeSpec }] of ordered.entries()) {
      const [target, spec] = [makeWayTo(root, folder), path.join(copies[at]!, 'spec')];
      if (excludeSpec && !fs.lstatSync(spec, { throwIfNoEntry: false })?.isFile()) remove(spec);
      remove(target);
      fs.renameSync(copies[at]!, target);
    }
  }
}
