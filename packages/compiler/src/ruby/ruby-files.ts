import { createHash } from 'node:crypto';
import path from 'node:path';
import type { Host } from '@bunraku/host';
import type { Environment } from '../loader/environment.ts';

export const sha256 = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');
export const digestFile = (file: string, host: Host): string => sha256(host.readBytes(file, Infinity));

export interface FunctionFile {
  readonly path: string;
  readonly legacy: boolean;
}

/** Where an environment's Ruby is. Finding that out never starts Ruby. */
class RubyFiles {
  /** The environment's own `lib` folder, then each module's, where they exist. */
  readonly folders: readonly string[];

  private readonly indexes = new Map<string, Map<string, string>>();
  private readonly listings = new Map<string, readonly string[]>();

  constructor(private readonly environment: Environment) {
    const roots = [environment.root ?? [], Array.from(environment.modules.values(), ({ root }) => root)].flat();
    this.folders = roots.map((root) => path.join(root, 'lib')).filter((folder) => environment.watch(folder));
  }

  /** The first module that has the name decides, and within a module the newer API wins. */
  findFunction(name: string): FunctionFile | undefined {
    const modern = this.find('functions', name);
    const legacy = this.findLegacyFunction(name);
    if (modern !== undefined && (legacy === undefined || this.rank(modern) <= this.rank(legacy))) {
      return { path: modern, legacy: false };
    }
    return legacy === undefined ? undefined : { path: legacy, legacy: true };
  }

  findLegacyFunction(name: string): string | undefined {
    return name.includes('::') ? undefined : this.find('parser/functions', name);
  }

  findType(name: string): string | undefined {
    return this.find('type', name);
  }

  findDataType(name: string): string | undefined {
    return this.find('datatypes', name);
  }

  /** Any module may add a provider to a type. */
  hasProviders(type: string): boolean {
    return this.folders.some(
      (folder) =>
        this.list(folder, 'provider').includes(type) &&
        this.list(folder, `provider/${type}`).some((file) => file.endsWith('.rb')),
    );
  }

  private rank(file: string): number {
    return this.folders.findIndex((folder) => file.startsWith(`${folder}/`));
  }

  private find(kind: string, name: string): string | undefined {
    if (!name.includes('::')) return this.watched(this.index(kind).get(`${name}.rb`));
    const segments = name.split('::');
    if (!segments.every((segment) => /^\w+$/.test(segment))) return undefined;
    const relative = `lib/puppet/${kind}/${segments.join('/')}.rb`;
    const roots = [this.environment.root, this.environment.modules.get(segments[0]!)?.root];
    return roots.map((root) => root && path.join(root, relative)).find((file) => this.watched(file));
  }

  private watched(file: string | undefined): string | undefined {
    return file !== undefined && this.environment.watch(file) ? file : undefined;
  }

  private index(kind: string): Map<string, string> {
    let index = this.indexes.get(kind);
    if (!index) {
      this.indexes.set(kind, (index = new Map()));
      for (const folder of this.folders.toReversed()) {
        for (const name of this.list(folder, kind)) index.set(name, `${folder}/puppet/${kind}/${name}`);
      }
    }
    return index;
  }

  /** Goes down one level at a time, so that folders which are not there need not be watched. */
  private list(folder: string, relative: string): readonly string[] {
    const full = path.join(folder, 'puppet', relative);
    let names = this.listings.get(full);
    if (!names) {
      const exists = relative === '.' || this.list(folder, path.dirname(relative)).includes(path.basename(relative));
      this.listings.set(full, (names = exists ? this.environment.list(full) : []));
    }
    return names;
  }
}

const createRubyFiles = (environment: Environment): RubyFiles => new RubyFiles(environment);

export const rubyFilesOf = (environment: Environment): RubyFiles => environment.shared(createRubyFiles);
