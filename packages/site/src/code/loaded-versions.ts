import { Compiler, type CompilerOptions, type CompilerSettings } from '@bunraku/compiler';
import type { Host } from '@bunraku/host';
import { problem } from '@bunraku/values';
import { hostAt } from './as-deployed.ts';
import { LinkWatch } from './link-watch.ts';
import { settingsAt, type CodeVersion } from './version.ts';

const MAX_COMPILERS = 8;
/** Branches come and go, so a compiler that has seen this many starts afresh. */
const MAX_WATCHED_ENVIRONMENTS = 256;
const MAX_ATTEMPTS = 5;

interface Loaded {
  readonly compiler: Compiler;
  /** By environment. */
  readonly watches: Map<string, LinkWatch>;
}

/** The environments that the settings find share a compiler, and with it their Ruby and their common files. */
const keyOf = ({ environment, root, paths }: CodeVersion): string =>
  JSON.stringify([root !== undefined && [environment, root], paths]);

/** Warm compilers for the versions of the code that are in use. */
export class LoadedVersions {
  /** From the least recently used. */
  private readonly loaded = new Map<string, Loaded>();
  /** That of the compile in progress. */
  private watch: LinkWatch | undefined;

  constructor(
    private readonly settings: CompilerSettings,
    private readonly disk: Host,
    private readonly options: CompilerOptions,
  ) {}

  /**
   * If a link is swapped while `work` runs, it may have read two releases, so it is done again, failed or not.
   * While `isNew` it must look at every file afresh, or the links on the way would go unseen.
   */
  use<Result>(version: CodeVersion, work: (compiler: Compiler, isNew: boolean) => Result): Result {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const { compiler, watches } = this.current(version);
      const isNew = !watches.has(version.environment);
      if (isNew) watches.set(version.environment, new LinkWatch(this.disk));
      const watch = (this.watch = watches.get(version.environment)!);
      try {
        const result = work(compiler, isNew);
        if (!watch.swapped) return result;
      } catch (error) {
        if (!watch.swapped) throw error;
      }
      this.drop(keyOf(version));
    }
    throw problem(
      'code-unsettled',
      `A link to the code of '${version.environment}' was swapped during each of ${MAX_ATTEMPTS} attempts to compile it`,
    );
  }

  close(): void {
    for (const key of this.loaded.keys()) this.drop(key);
  }

  private current(version: CodeVersion): Loaded {
    const { loaded, settings, options } = this;
    const key = keyOf(version);
    const watches = loaded.get(key)?.watches;
    if (watches && (watches.size > MAX_WATCHED_ENVIRONMENTS || watches.get(version.environment)?.swapped))
      this.drop(key);
    let entry = loaded.get(key);
    if (!entry) {
      const host = hostAt(version, { ...this.disk, stat: (file) => this.watch!.stat(file) });
      entry = {
        compiler: new Compiler(settingsAt(version, settings), host, { ...options, owner: this }),
        watches: new Map(),
      };
    }
    loaded.delete(key);
    loaded.set(key, entry);
    if (loaded.size > MAX_COMPILERS) this.drop(loaded.keys().next().value!);
    return entry;
  }

  private drop(key: string): void {
    this.loaded.get(key)?.compiler.close();
    this.loaded.delete(key);
  }
}
