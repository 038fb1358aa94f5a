/** This machine's facts, as Facter 4 names and shapes them. */
import path from 'node:path';
import {
  DiagnosticError,
  formatPlace,
  Hash,
  isArray,
  messageOf,
  rubyString,
  type Log,
  type Value,
} from '@bunraku/values';
import { dmi, memory, processors } from './core/hardware.ts';
import { networking } from './core/networking.ts';
import { operatingSystem } from './core/operating-system.ts';
import { augeas, ruby, ssh } from './core/software.ts';
import { disks, mountpoints, partitions } from './core/storage.ts';
import { identity, kernel, time } from './core/system.ts';
import { hypervisor, virtualization } from './core/virtualization.ts';
import { environmentFacts, externalFacts, filesIn, systemFactFolders } from './external.ts';
import { Machine, type FactGroup } from './machine.ts';

const DEFAULT_TIMEOUT_SECONDS = 300;

const CORE_GROUPS: Readonly<Record<string, (machine: Machine) => FactGroup | Promise<FactGroup>>> = {
  augeas,
  disks,
  dmi,
  identity,
  kernel,
  memory,
  mountpoints,
  networking,
  os: operatingSystem,
  partitions,
  processors,
  ruby,
  ssh,
  time,
  virtual: virtualization,
};

export interface FactOptions {
  readonly certname: string;
  readonly puppetVersion: string;
  readonly noop?: boolean | undefined;
  /** The environment that this machine asks for, if it asks for one. */
  readonly environment?: string | undefined;
  /** Folders of modules, whose `lib/facter` and `facts.d` are read. */
  readonly modulepath?: readonly string[] | undefined;
  /** Folders of facts written in Ruby. `FACTERLIB` adds to them. */
  readonly customDirectories?: readonly string[] | undefined;
  /** Folders of external facts. The system's are always read. */
  readonly externalDirectories?: readonly string[] | undefined;
  /** True by default. */
  readonly includeLegacy?: boolean | undefined;
  /** The cloud provider's metadata service, if it is to be asked. Nothing else here uses the network. */
  readonly cloudMetadataUrl?: string | undefined;
  /** For each external program, and each Ruby file and fact. */
  readonly timeoutSeconds?: number | undefined;
  /** Answers `Puppet[:name]` in Ruby's facts; undefined for a setting that does not exist. */
  readonly setting?: ((name: string) => Value | undefined) | undefined;
  readonly log: Log;
}

/** Puppet sends a nil inside a fact as an empty string, and keys as strings; manifests are written for that. */
function asSent(value: Value): Value {
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, part]) => [rubyString(key), asSent(part)]));
  return isArray(value) ? value.map(asSent) : (value ?? '');
}

class Gatherer {
  private readonly machine = new Machine();
  private readonly timeoutSeconds: number;
  private readonly modules: string[];

  constructor(private readonly options: FactOptions) {
    this.timeoutSeconds = options.timeoutSeconds || DEFAULT_TIMEOUT_SECONDS;
    const roots = (options.modulepath ?? []).flatMap(filesIn);
    // The first module of a name hides later ones.
    this.modules = [...new Map(roots.reverse().map((root) => [path.basename(root), root])).values()].reverse();
  }

  async gather(): Promise<Hash> {
    const { certname, puppetVersion, noop = false, includeLegacy = true } = this.options;
    const groups = await this.coreGroups();
    const structured = Hash.of(Object.assign({}, ...groups.map(({ facts }) => facts)));
    const core = structured.merge(Hash.of(Object.assign({}, ...groups.map(({ legacy }) => legacy))));
    const external = await this.external();
    const environment = environmentFacts(process.env);
    const custom = await this.custom([core, external, environment]);
    const client = Hash.of({ clientcert: certname, clientversion: puppetVersion, clientnoop: noop });
    const layers = [includeLegacy ? core : structured, external, custom, environment, client];
    const facts = asSent(layers.reduce((lower, higher) => lower.merge(higher))) as Hash;
    return new Hash([...facts].sort(([left], [right]) => ((left as string) < (right as string) ? -1 : 1)));
  }

  private async coreGroups(): Promise<FactGroup[]> {
    const { puppetVersion, environment, cloudMetadataUrl: url } = this.options;
    const groups = await Promise.all(
      Object.entries(CORE_GROUPS).map(([name, read]) => this.attempt(`the ${name} facts`, () => read(this.machine))),
    );
    groups.push({
      facts: { puppetversion: puppetVersion, implementation: 'bunraku', agent_specified_environment: environment },
    });
    if (url !== undefined) {
      const { cloudFacts } = await import('./cloud.ts');
      groups.push({
        facts:
          (await this.attempt(`the cloud metadata at ${url}`, () => cloudFacts(url, hypervisor(this.machine)))) ?? {},
      });
    }
    return groups.filter((group) => group !== undefined);
  }

  /** Of two files that set one fact, the later wins. */
  private async external(): Promise<Hash> {
    const own = this.modules.map((root) => path.join(root, 'facts.d'));
    let facts = Hash.EMPTY;
    for (const folder of new Set([...own, ...(this.options.externalDirectories ?? []), ...systemFactFolders()])) {
      for (const file of (await this.attempt(folder, () => filesIn(folder))) ?? []) {
        const found = await this.attempt(file, () => externalFacts(file, this.timeoutSeconds, this.warn));
        if (found) facts = facts.merge(found);
      }
    }
    return facts;
  }

  private async custom(known: readonly [Hash, Hash, Hash]): Promise<Hash> {
    const { customDirectories = [], puppetVersion, setting, log } = this.options;
    const own = this.modules.map((root) => path.join(root, 'lib/facter'));
    const folders = new Set([...own, ...customDirectories, ...(process.env.FACTERLIB?.split(':') ?? [])]);
    const files = [...folders].flatMap(filesIn).filter((file) => file.endsWith('.rb'));
    if (files.length === 0) return Hash.EMPTY;
    const { customFacts } = await import('./custom.ts');
    return customFacts(
      files.map((file) => path.resolve(file)),
      {
        known,
        setting: (name) => (name === 'puppetversion' ? puppetVersion : name === 'debug' ? false : setting?.(name)),
        timeoutSeconds: this.timeoutSeconds,
        log,
        failed: this.failed,
      },
    );
  }

  /** A source of facts that fails is reported, and the others go on. */
  private async attempt<Result>(subject: string, read: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      this.failed(subject, error);
      return undefined;
    }
  }

  private readonly failed = (subject: string, error: unknown): void => {
    const place = error instanceof DiagnosticError ? error.diagnostic.place : undefined;
    this.warn(`Could not read ${subject}: ${messageOf(error)}${place?.line ? ` (${formatPlace(place)})` : ''}`);
  };

  private readonly warn = (message: string): void => this.options.log({ level: 'warning', message, source: 'Facter' });
}

/** A fact that is itself at fault is left out, with a warning. Throws if this machine's Ruby cannot run one. */
export const gatherFacts = (options: FactOptions): Promise<Hash> => new Gatherer(options).gather();
