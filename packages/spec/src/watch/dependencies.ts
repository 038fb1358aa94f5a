import fs from 'node:fs';
import path from 'node:path';
import type { LaneResult } from '../rspec/lane.ts';

/** Any spec may depend on these, and no compiler sees how. */
const FOR_ALL = /^(?:spec|lib|tasks)\/|\.rb$|^(?:metadata\.json|\.rspec)$/;
/** Unless a spec of Ruby loads one itself, these are reached only through a compiler. */
const RUBY_FUNCTION = /(?:^|\/)lib\/puppet\/(?:parser\/)?functions\/.*\.rb$/;
const PROSE = /\.md$|^(?:LICENSE|NOTICE|CODEOWNERS)$/;

/** Also of a file that is missing. The module is read through its link among the fixtures. */
const realPath = (file: string): string =>
  fs.existsSync(file) ? fs.realpathSync.native(file) : path.join(realPath(path.dirname(file)), path.basename(file));

/** Which spec files an edit can affect, by what their compiles looked at when they last ran. Paths are relative. */
export class SpecDependencies {
  private readonly plain = new Set<string>();
  /** Undefined for one that compiles, but has yet to. */
  private readonly reads = new Map<string, ReadonlySet<string> | undefined>();

  constructor(private readonly root: string) {}

  learn({ files, reads }: LaneResult): void {
    const root = realPath(this.root);
    const relative = (file: string): string => path.relative(root, realPath(path.resolve(root, file)));
    for (const [spec, compiles] of files) {
      if (!compiles) this.plain.add(relative(spec));
      else this.reads.set(relative(spec), undefined);
    }
    for (const [spec, paths] of reads) this.reads.set(relative(spec), new Set(Array.from(paths, relative)));
  }

  /** Undefined for all of them. */
  affectedBy(edits: readonly string[]): string[] | undefined {
    const affected = edits.map((edit) => this.affectedByOne(edit));
    if (affected.includes(undefined)) return undefined;
    return [...new Set(affected.flat() as string[])].filter((spec) => fs.existsSync(path.join(this.root, spec))).sort();
  }

  private affectedByOne(edit: string): string[] | undefined {
    if (edit.endsWith('_spec.rb')) return [edit];
    const isFunction = RUBY_FUNCTION.test(edit);
    if (FOR_ALL.test(edit) && !isFunction) return undefined;
    const isRead = (file: string): boolean => file === edit || file.startsWith(`${edit}/`);
    const readers = [...this.reads].filter(([, paths]) => !paths || [...paths].some(isRead)).map(([spec]) => spec);
    if (PROSE.test(edit) || [...this.reads.values()].some((paths) => paths?.has(edit)))
      return isFunction ? [...readers, ...this.plain] : readers;
    // One that no compile has asked for may be new in a folder that is listed, or be read by a module's own Ruby.
    return /^manifests\/.*\.pp$/.test(edit) && !this.isListed(edit) ? readers : [...this.reads.keys(), ...this.plain];
  }

  private isListed(edit: string): boolean {
    return [...this.reads.values()].some((paths) => paths?.has(path.dirname(edit)));
  }
}
