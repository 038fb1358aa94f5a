/** Keeps what Ruby said of a resource type on disk, so that a new process need not load the type, or start Ruby. */
import path from 'node:path';
import type { TextCache } from '@bunraku/host';
import type { Environment } from '../loader/environment.ts';
import { digestFile, rubyFilesOf, sha256 } from './ruby-files.ts';

/** Raise it when the description's shape, or the way the shim arrives at it, changes. */
const FORMAT_VERSION = 2;

interface Entry<Description> {
  readonly description: Description;
  /** The other Ruby files that were loaded, as paths within a `lib` folder, with their digests. */
  readonly helpers: readonly (readonly [string, string | undefined])[];
}

export class SchemaCache<Description> {
  private readonly helperDigests = new Map<string, string | undefined>();
  private readonly cache: TextCache | undefined;

  constructor(private readonly environment: Environment) {
    const { cacheDirectory } = environment.settings;
    this.cache =
      cacheDirectory === undefined
        ? undefined
        : environment.files.host.openCache(path.join(cacheDirectory, 'ruby-types'));
  }

  /** `describe` gives the description, and the files that went into it. */
  fetch(typeFile: string, describe: () => readonly [Description, readonly string[]]): Description {
    const { settings, files } = this.environment;
    if (this.cache === undefined) return describe()[0];
    const key = [FORMAT_VERSION, settings.puppetVersion, path.basename(typeFile), files.read(typeFile, digestFile)];
    const name = sha256(key.join(':'));
    const stored = JSON.parse(this.cache.get(name) ?? 'null') as Entry<Description> | null;
    if (stored?.helpers.every(([helper, digest]) => this.digestOf(helper) === digest)) return stored.description;
    const [description, loaded] = describe();
    const helpers = loaded.map((helper) => this.withinLib(helper));
    this.cache.set(
      name,
      JSON.stringify({ description, helpers: helpers.map((helper) => [helper, this.digestOf(helper)]) }),
    );
    return description;
  }

  private withinLib(file: string): string {
    const folder = rubyFilesOf(this.environment).folders.find((candidate) => file.startsWith(`${candidate}/`));
    return folder === undefined ? file : file.slice(folder.length + 1);
  }

  /** Of the file that `require` would load now. */
  private digestOf(helper: string): string | undefined {
    if (!this.helperDigests.has(helper)) {
      const { environment } = this;
      const candidates = rubyFilesOf(environment).folders.map((folder) => path.resolve(folder, helper));
      for (const candidate of candidates) environment.noteForAll(candidate);
      const file = candidates.find((candidate) => environment.files.isFile(candidate) && environment.watch(candidate));
      this.helperDigests.set(helper, file && environment.files.read(file, digestFile));
    }
    return this.helperDigests.get(helper);
  }
}
