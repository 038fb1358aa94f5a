import { Compiler, type CompilerSettings } from '@bunraku/compiler';
import type { Host } from '@bunraku/host';
import { problem } from '@bunraku/values';
import { LinkWatch } from './link-watch.ts';
import { settingsAt, type CodeVersion } from './version.ts';

/** Each may hold a Ruby process, and a site may have an environment for every branch. */
const MAX_LOADED = 8;
const MAX_ATTEMPTS = 5;

interface Loaded {
  readonly compiler: Compiler;
  readonly links: LinkWatch;
}

/** A warm compiler for each version of the code that is in use. */
export class LoadedVersions {
  /** From the least recently used. */
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    private readonly settings: CompilerSettings,
    private readonly host: Host,
    private readonly supervised: boolean,
  ) {}

  /** If a link is swapped while `work` runs, it may have read two releases, so it is done again, failed or not. */
  use<Result>(version: CodeVersion, work: (compiler: Compiler) => Result): Result {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const { compiler, links } = this.current(version);
      try {
        const result = work(compiler);
        if (!links.swapped) return result;
      } catch (error) {
        if (!links.swapped) throw error;
      }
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
    const { loaded, settings, supervised } = this;
    const key = JSON.stringify([version.environment, version.root, version.paths]);
    if (loaded.get(key)?.links.swapped) this.drop(key);
    let entry = loaded.get(key);
    if (!entry) {
      const links = new LinkWatch(this.host);
      entry = { links, compiler: new Compiler(settingsAt(version, settings), links.host, { supervised }) };
    }
    loaded.delete(key);
    loaded.set(key, entry);
    if (loaded.size > MAX_LOADED) this.drop(loaded.keys().next().value!);
    return entry;
  }

  private drop(key: string): void {
    this.loaded.get(key)?.compiler.close();
    this.loaded.delete(key);
  }
}
