/** Keeps what Ruby said of a resource type on disk, so that a new process need not load the type, or start Ruby. */
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../loader/environment.ts';
import { digestFile, rubyFilesOf, sha256 } from './ruby-files.ts';

/** Raise it when the description's shape, or the way the shim arrives at it, changes. */
const FORMAT_VERSION = 1;

interface Entry<Description> {
  readonly description: Description;
  /** The other Ruby files that were loaded, as paths within a `lib` folder, with their digests. */
  readonly helpers: readonly (readonly [string, string | undefined])[];
}

export class SchemaCache<Description> {
  private readonly helperDigests = new Map<string, string | undefined>();

  constructor(private readonly environment: Environment) {}

  /** `describe` gives the description, and the files that went into it. */
  fetch(typeFile: string, describe: () => readonly [Description, readonly string[]]): Description {
    const { settings, files } = this.environment;
    if (settings.cacheDirectory === undefined) return describe()[0];
    const key = [FORMAT_VERSION, settings.puppetVersion, path.basename(typeFile), files.read(typeFile, digestFile)];
    const file = path.join(settings.cacheDirectory, 'ruby-types', `${sha256(key.join(':'))}.json`);
    const stored = readEntry<Description>(file);
    if (stored?.helpers.every(([helper, digest]) => this.digestOf(helper) === digest)) return stored.description;
    const [description, loaded] = describe();
    const helpers = loaded.map((helper) => this.withinLib(helper));
    writeEntry(file, { description, helpers: helpers.map((helper) => [helper, this.digestOf(helper)]) });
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
      const file = candidates.find((candidate) => fs.existsSync(candidate) && environment.watch(candidate));
      this.helperDigests.set(helper, file && environment.files.read(file, digestFile));
    }
    return this.helperDigests.get(helper);
  }
}

/** A cache that is missing, damaged or read-only costs time and nothing else. */
function readEntry<Description>(file: string): Entry<Description> | undefined {
  try {
    const entry = JSON.parse(fs.readFileSync(file, 'utf8')) as Entry<Description>;
    return Array.isArray(entry.helpers) ? entry : undefined;
  } catch {
    return undefined;
  }
}

function writeEntry<Description>(file: string, entry: Entry<Description>): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // Writers of one name write the same text, and a reader takes half of it for a miss.
    fs.writeFileSync(file, JSON.stringify(entry));
  } catch {
    // See readEntry.
  }
}
