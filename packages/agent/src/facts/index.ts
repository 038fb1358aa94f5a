/** This machine's facts, as Facter 4 names and shapes them. */
import path from 'node:path';
import {
  DiagnosticError,
  formatPlace,
  GuardedFacts,
  Hash,
  isArray,
  messageOf,
  problem,
  rubyString,
} from '@bunraku/values';
import type { Log, Value } from '@bunraku/values';
import { coreFacts } from './core-facts.ts';
import { environmentFacts, externalFacts, filesIn, isOwnFault, systemFactFolders } from './external.ts';
import { FactCache } from './fact-cache.ts';
import { FacterConf } from './facter-conf.ts';
import { Machine } from './machine.ts';
import { cloudFacts } from './withheld.ts';

export { FACTER_VERSION } from './core/system.ts';

const DEFAULT_TIMEOUT_SECONDS = 300;

export interface FactOptions {
  readonly certname: string;
  readonly puppetVersion: string;
  /** As OpenVox has it. Puppet has no such fact. */
  readonly implementation?: string | undefined;
  readonly ownVersion?: string | undefined;
  /** The domain that DNS would give. */
  readonly dnsDomain?: string | undefined;
  readonly noop?: boolean | undefined;
  /** The environment that this machine asks for, if it asks for one. */
  readonly environment?: string | undefined;
  /** Folders of modules, whose `lib/facter` and `facts.d` are read. */
  readonly modulepath?: readonly string[] | undefined;
  /** Folders of facts written in Ruby. `FACTERLIB` adds to them. */
  readonly customDirectories?: readonly string[] | undefined;
  /** Folders of external facts. The system's are read too, unless facter.conf names others. */
  readonly externalDirectories?: readonly string[] | undefined;
  /** The places where facter.conf may be. */
  readonly configFiles?: readonly string[] | undefined;
  /** Where the facts that it gives a time to are kept. */
  readonly cacheFolder?: string | undefined;
  /** Any external or Ruby fact that cannot be had is left out, since no catalog will follow from its absence. */
  readonly lenient?: boolean | undefined;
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
  private readonly machine: Machine;
  private readonly timeoutSeconds: number;
  private readonly modules: string[];
  private readonly cache: FactCache;

  constructor(
    private readonly options: FactOptions,
    private readonly conf: FacterConf,
  ) {
    this.machine = new Machine('/', options.dnsDomain);
    this.cache = new FactCache(options.cacheFolder, conf, (message) => this.warn(message));
    this.timeoutSeconds = options.timeoutSeconds || DEFAULT_TIMEOUT_SECONDS;
    const roots = (options.modulepath ?? []).flatMap(filesIn);
    // The first module of a name hides later ones.
    this.modules = [...new Map(roots.reverse().map((root) => [path.basename(root), root])).values()].reverse();
  }

  async gather(): Promise<Hash> {
    const { certname, puppetVersion, noop = false, includeLegacy = true, cloudMetadataUrl } = this.options;
    const { machine, conf, cache, warn } = this;
    const own = Hash.of({
      puppetversion: puppetVersion,
      implementation: this.options.implementation,
      bunraku_version: this.options.ownVersion,
      agent_specified_environment: this.options.environment,
    });
    const { structured: local, legacy } = await coreFacts(machine, conf, cache);
    const structured = local
      .merge(own)
      .merge(conf.withoutBlocked(await cloudFacts(cloudMetadataUrl, { machine, conf, cache, warn })));
    const core = conf.blocked.has('legacy') ? structured : structured.merge(legacy);
    const external = await this.external();
    const environment = environmentFacts(process.env);
    const readCustom = (): Promise<Hash> => this.custom([core, external, environment]);
    const custom =
      (await (this.options.lenient ? this.attempt("the modules' Ruby facts", readCustom) : readCustom())) ?? Hash.EMPTY;
    const client = Hash.of({ clientcert: certname, clientversion: puppetVersion, clientnoop: noop });
    const layers = [includeLegacy ? core : structured, external, custom, environment, client];
    const facts = asSent(layers.reduce((lower, higher) => lower.merge(higher))) as Hash;
    return GuardedFacts.around(
      new Hash([...facts].sort(([left], [right]) => ((left as string) < (right as string) ? -1 : 1))),
    );
  }

  /** Of two files that set one fact, the later wins. */
  private async external(): Promise<Hash> {
    const own = this.modules.map((root) => path.join(root, 'facts.d'));
    let facts = Hash.EMPTY;
    for (const folder of new Set([
      ...own,
      ...(this.options.externalDirectories ?? []),
      ...(this.conf.externalFolders ?? systemFactFolders()),
    ])) {
      for (const file of (await this.attempt(folder, () => filesIn(folder))) ?? []) {
        const name = path.basename(file);
        if (this.conf.blocked.has(name)) continue;
        const read = (): Promise<Hash> => externalFacts(file, this.timeoutSeconds, this.warn);
        const found = await this.attempt(file, () => this.cache.through(name, `external ${file}`, read));
        if (found) facts = facts.merge(found);
      }
    }
    return facts;
  }

  private async custom([core, external, environment]: readonly [Hash, Hash, Hash]): Promise<Hash> {
    const { customDirectories = [], puppetVersion, setting, log } = this.options;
    const own = this.modules.map((root) => path.join(root, 'lib/facter'));
    const folders = new Set([
      ...own,
      ...customDirectories,
      ...this.conf.customFolders,
      ...(process.env.FACTERLIB?.split(':') ?? []),
    ]);
    const files = [...folders].flatMap(filesIn).filter((file) => file.endsWith('.rb'));
    if (files.length === 0) return Hash.EMPTY;
    const { customFacts } = await import('./custom.ts');
    const cached = Hash.of(
      Object.fromEntries(this.conf.cachedNames.map((name) => [name, this.cache.recall(name, `ruby ${name}`)])),
    );
    const resolved = await customFacts(
      files.map((file) => path.resolve(file)),
      {
        // Other facts that ask for a cached one get it from the layer that outweighs them all.
        known: [GuardedFacts.around(core), external, cached.merge(environment)],
        skips: (name) => this.conf.blocked.has(name) || cached.has(name),
        setting: (name) => (name === 'puppetversion' ? puppetVersion : name === 'debug' ? false : setting?.(name)),
        timeoutSeconds: this.timeoutSeconds,
        log,
        failed: this.failed,
      },
    );
    for (const [name, value] of resolved) this.cache.keep(name as string, `ruby ${name as string}`, value);
    return this.conf.withoutBlocked(cached.merge(resolved));
  }

  /** A source of facts that is itself at fault is reported, and the others go on. */
  private async attempt<Result>(subject: string, read: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!isOwnFault(error) && !this.options.lenient)
        throw problem('fact-unavailable', `Could not read ${subject}: ${messageOf(error)}`);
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

/** A fact that is itself at fault is left out, with a warning. Throws if one cannot be had that Puppet would have. */
export const gatherFacts = async (options: FactOptions): Promise<Hash> =>
  new Gatherer(options, await FacterConf.read(options.configFiles ?? [])).gather();
