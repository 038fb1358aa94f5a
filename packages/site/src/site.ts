import type { Call, CompileResult, CompilerSettings } from '@bunraku/compiler';
import type { ReadableStore, Store, UpgradeWatcher } from '@bunraku/store';
import { packCatalog, storeExists } from '@bunraku/store/light';
import { logEntryOf, type Hash, type Log } from '@bunraku/values';
import type { Ask } from './asking/questions.ts';
import type { StoreThread } from './asking/store-thread.ts';
import type { ClassifierOptions } from './classifier/index.ts';
import type { CodeVersion } from './code/version.ts';
import { legacyFactsWarning, readFactsFile, withClientFacts } from './facts/facts-file.ts';
import { factsDocumentOf, factsOf } from './facts/sent-facts.ts';
import type { CompileOptions, NodeCompiler } from './node-compiler.ts';
import { assignedEnvironment, type SiteNode } from './node.ts';
import type { ExternalTrust } from './vouching.ts';

export interface SiteOptions {
  readonly compiler: CompilerSettings;
  /** For nodes that the classifier puts in none. */
  readonly environment: string;
  /** This machine's name. */
  readonly certname: string;
  readonly classifier: Omit<ClassifierOptions, 'store'>;
  /** The path of `custom_trusted_oid_mapping.yaml`, which need not exist. */
  readonly oidMappingFile?: string | undefined;
  readonly externalTrust?: ExternalTrust | undefined;
  /** Where the store would be. Undefined to do without one. */
  readonly database: string | undefined;
  /** Whether the store is written to, and made or upgraded if need be. Otherwise it is left as it is. */
  readonly publishes?: boolean | undefined;
  readonly upgrade?: UpgradeWatcher | undefined;
  readonly log: Log;
  machineFacts(): Promise<Hash>;
}

/** Facts, or the path of a file of them. */
export type GivenFacts = Hash | string | undefined;

type Choices = Partial<Omit<CompileOptions, 'ask'>>;

/** A site as commands see it from outside the server: its code, its classifier, and its store if it has one. */
export class Site {
  private readonly factsFiles = new Map<string, Promise<Hash>>();
  private ownFacts: Promise<Hash> | undefined;
  private compiler: NodeCompiler | undefined;

  private constructor(
    readonly options: SiteOptions,
    readonly store?: ReadableStore,
    private readonly storeThread?: StoreThread,
    private readonly writable?: Store,
  ) {}

  static async open(options: SiteOptions): Promise<Site> {
    const { database, publishes } = options;
    if (database === undefined || !(publishes || storeExists(database))) return new Site(options);
    const { openStore, openStoreToRead } = await import('@bunraku/store');
    const { StoreThread } = await import('./asking/store-thread.ts');
    const writable = publishes ? await openStore(database, options.upgrade) : undefined;
    const store = writable ?? (await openStoreToRead(database));
    return new Site(options, store, store && new StoreThread(database), writable);
  }

  static async use<Result>(options: SiteOptions, work: (site: Site) => Promise<Result>): Promise<Result> {
    const site = await Site.open(options);
    try {
      return await work(site);
    } finally {
      await site.close();
    }
  }

  /** The node as the server would have it at its next run. */
  async node(name: string, given?: GivenFacts): Promise<SiteNode> {
    const { store, options } = this;
    const last = await store?.nodes.facts(name);
    const facts =
      given === undefined ? (last?.document ?? (await this.borrowedFacts(name))) : await this.givenFacts(name, given);
    const classification = await this.classify(name, () => factsOf({ name, facts }));
    const standing = store && (await (await import('./standing.ts')).standingOf(name, store, last, options.certname));
    const node = { name, facts, classification, extensions: undefined, serverFacts: {}, ...standing };
    if (!node.extensions && !options.externalTrust) return node;
    const [{ readOidNames }, { vouchFor }] = await Promise.all([import('@bunraku/pki'), import('./vouching.ts')]);
    return vouchFor(node, await readOidNames(options.oidMappingFile), options.externalTrust);
  }

  versionFor({ classification }: SiteNode): CodeVersion {
    return { environment: assignedEnvironment(classification) ?? this.options.environment };
  }

  async compile(node: SiteNode, choices: Choices = {}, version = this.versionFor(node)): Promise<CompileResult> {
    return (await this.loadCompiler()).compile(node, version, this.compileOptions(choices));
  }

  /** Calls back in the node's top scope. Its manifests run first only if `evaluate` asks for it. */
  async withNode<Result>(node: SiteNode, evaluate: boolean, use: (call: Call) => Result): Promise<Result> {
    const options = { ...this.compileOptions({}), evaluate };
    return (await this.loadCompiler()).withNode(node, this.versionFor(node), options, use);
  }

  /** With what an agent would add. */
  async givenFacts(name: string, given: Hash | string): Promise<Hash> {
    const facts = typeof given === 'string' ? await this.factsInFile(given) : given;
    return withClientFacts(facts, name, this.options.compiler.puppetVersion);
  }

  /** The document that the node sent last. */
  async storedFacts(name: string): Promise<string | undefined> {
    return (await this.store?.nodes.facts(name))?.document;
  }

  /** The active nodes whose facts are stored. */
  async nodesWithFacts(): Promise<string[]> {
    return (await this.store?.nodes.namesWithFacts()) ?? [];
  }

  /** The node's ENC document as JSON; undefined where the manifests alone classify it. */
  async classify(name: string, facts: () => Hash | Promise<Hash>): Promise<string | undefined> {
    const { store, options } = this;
    // Most sites have no classifier, and its schemas are slow to load.
    if (options.classifier.source === undefined) return store?.classifications.get(name);
    const { createClassifier } = await import('./classifier/index.ts');
    return createClassifier({ ...options.classifier, store }).classify(name, facts);
  }

  /** Leaves in the store what a server's compile would. */
  async publish(node: SiteNode, result: CompileResult): Promise<void> {
    const { trustedJsonOf } = await import('./trusted.ts');
    const { name, classification } = node;
    await this.writable!.nodes.publish({
      node: name,
      catalog: packCatalog(result),
      trusted: trustedJsonOf(node),
      producer: node.serverFacts.servername,
      classification,
      facts: factsDocumentOf(node),
    });
  }

  async close(): Promise<void> {
    this.compiler?.close();
    await this.storeThread?.close();
    await this.store?.close();
  }

  private async loadCompiler(): Promise<NodeCompiler> {
    const { NodeCompiler } = await import('./node-compiler.ts');
    return (this.compiler ??= new NodeCompiler(this.options.compiler));
  }

  private compileOptions(choices: Choices): CompileOptions {
    const { storeThread } = this;
    return { log: this.options.log, ...choices, ask: storeThread?.ask.bind(storeThread) as Ask | undefined };
  }

  /** Read once, since it may be a pipe and serve many nodes. */
  private factsInFile(file: string): Promise<Hash> {
    const read = async (): Promise<Hash> => {
      const facts = await readFactsFile(file);
      const warning = this.options.compiler.includeLegacyFacts ? legacyFactsWarning(facts, file) : undefined;
      if (warning) this.options.log(logEntryOf(warning));
      return facts;
    };
    if (!this.factsFiles.has(file)) this.factsFiles.set(file, read());
    return this.factsFiles.get(file)!;
  }

  private async borrowedFacts(name: string): Promise<Hash> {
    if (name !== this.options.certname) {
      this.options.log({ level: 'notice', message: `No facts are stored for ${name}, so this machine's are used` });
    }
    return this.givenFacts(name, await (this.ownFacts ??= this.options.machineFacts()));
  }
}
