import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { codeOf, makeWayTo, remove, withDraft } from './folders.ts';
import { keyOf, type LockedModule, type Origin } from './origins.ts';

const [link, mkdir] = [promisify(fs.link), promisify(fs.mkdir)];

async function copyInstead(error: unknown, source: string, target: string): Promise<void> {
  if (!['EXDEV', 'EPERM', 'EMLINK', 'ENOTSUP'].includes(codeOf(error))) throw error;
  await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
}

/** Copies a tree as hard links, or as files where the file system has none between the two. Even if it fails, all its work has ended. */
async function linkTree(from: string, to: string, skipped?: string): Promise<void> {
  await mkdir(to);
  const copies = fs.readdirSync(from, { withFileTypes: true }).map((entry) => {
    const [source, target] = [`${from}/${entry.name}`, `${to}/${entry.name}`];
    if (entry.isFile()) return link(source, target).catch((error: unknown) => copyInstead(error, source, target));
    if (entry.name === skipped) return Promise.resolve();
    if (entry.isDirectory()) return linkTree(source, target);
    return fs.promises.readlink(source).then((text) => fs.promises.symlink(text, target));
  });
  await Promise.all(copies).finally(() => Promise.allSettled(copies));
}

/**
 * Modules on their way from the cache into one environment. Each is copied into a folder of its own, which can begin
 * before the others are known and leaves this thread free. Only the last step follows the environment's own links.
 */
export class Installation {
  private readonly copies = new Map<string, Promise<string>>();

  private constructor(
    private readonly scratch: string,
    private readonly treeOf: (origin: Origin) => Promise<string>,
  ) {}

  /** `parent` is on the environment's file system. */
  static use<Result>(
    parent: string,
    treeOf: Installation['treeOf'],
    work: (installation: Installation) => Promise<Result>,
  ): Promise<Result> {
    return withDraft(parent, (scratch) => {
      const installation = new Installation(scratch, treeOf);
      return work(installation).finally(() => Promise.allSettled(installation.copies.values()));
    });
  }

  /** For a module that is likely to be wanted. A failure counts only if it is. */
  prepare(module: LockedModule): void {
    this.copyOf(module).catch(() => undefined);
  }

  /** Puts modules into their folders below `root`, in place of what is there. */
  async finish(modules: readonly LockedModule[], root: string): Promise<void> {
    // One may lie inside another.
    const ordered = modules.toSorted((a, b) => a.folder.length - b.folder.length);
    const copies = await Promise.all(ordered.map((module) => this.copyOf(module)));
    fs.mkdirSync(root, { recursive: true });
    for (const [at, { folder }] of ordered.entries()) {
      const target = makeWayTo(root, folder);
      remove(target);
      fs.renameSync(copies[at]!, target);
    }
  }

  private copyOf({ folder, origin, excludeSpec = false }: LockedModule): Promise<string> {
    const key = `${keyOf(origin)} ${excludeSpec} ${folder}`;
    if (!this.copies.has(key)) {
      const copy = path.join(this.scratch, String(this.copies.size));
      const made = this.treeOf(origin).then((tree) => linkTree(tree, copy, excludeSpec ? 'spec' : undefined));
      this.copies.set(
        key,
        made.then(() => copy),
      );
    }
    return this.copies.get(key)!;
  }
}
