import { gzipSync } from 'node:zlib';
import { catalogToBytes } from '@bunraku/catalog';
import type { CompileRequest, CompileResult, CompilerSettings } from '@bunraku/compiler';
import { legacyFactsWarning, parseFacts, readFactsFile, withClientFacts } from '@bunraku/site';
import type { Store } from '@bunraku/store';
import { BlockingExportSource, encodeExport, storeExists } from '@bunraku/store/light';
import { Hash, logEntryOf, Source, toJson, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import type { SettingName } from '../settings/tables/index.ts';
import { workingCompilerSettings } from './compiler-settings.ts';

/** For the declaration of any command that compiles a node. */
export const NODE_OPTIONS = {
  facts: { value: 'FILE', doc: "The node's facts as JSON or YAML; by default its stored ones, else this machine's." },
} as const;

export const NODE_SETTINGS: readonly SettingName[] = [
  'environment',
  'environmentpath',
  'basemodulepath',
  'modulepath',
  'enc',
  'database',
  'strict',
  'strict_variables',
];

export interface SiteRequest extends CompileRequest {
  /** The JSON that `classification` was read from. */
  readonly classificationDocument: string | undefined;
}

/** A site as commands see it from outside the server: its code, its classifier, and its store if it has one. */
export class Site {
  readonly compilerSettings: CompilerSettings;
  private readonly exports: BlockingExportSource | undefined;
  private readonly factsFiles = new Map<string, Promise<Hash>>();
  private ownFacts: Promise<Hash> | undefined;

  private constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    readonly store: Store | undefined,
  ) {
    this.compilerSettings = workingCompilerSettings(settings);
    this.exports = store && new BlockingExportSource(settings.get('database'));
  }

  /** Makes no store where there is none, unless `createStore`. */
  static async open(settings: Settings, log: Log, { createStore = false } = {}): Promise<Site> {
    const database = settings.get('database');
    if (!createStore && !storeExists(database)) return new Site(settings, log, undefined);
    const { openStore } = await import('@bunraku/store');
    return new Site(settings, log, await openStore(database));
  }

  /** Everything that a compile of `node` needs. */
  async request(node: string, given?: string | Hash): Promise<SiteRequest> {
    const facts = await this.facts(node, given);
    const document = await this.classify(node, () => facts);
    return {
      node,
      environment: this.settings.get('environment'),
      facts,
      classification:
        document === undefined ? undefined : (await import('@bunraku/site/classifier')).parseClassification(document),
      classificationDocument: document,
      exports: this.exports,
      log: this.log,
    };
  }

  /** Those given, or in the given file; else from the store, else from this machine. */
  async facts(node: string, given?: string | Hash): Promise<Hash> {
    const facts = typeof given === 'string' ? await this.factsInFile(given) : (given ?? (await this.knownFacts(node)));
    return withClientFacts(facts, node, this.settings.get('puppet_version'));
  }

  /** The node's ENC document as JSON; undefined where the manifests alone classify it. */
  async classify(node: string, facts: () => Hash | Promise<Hash>): Promise<string | undefined> {
    const stored = await this.store?.classifications.get(node);
    if (stored !== undefined || !(this.settings.isSet('enc') || this.settings.isSet('external_nodes'))) return stored;
    const { createClassifier } = await import('@bunraku/site/classifier');
    const { classifierOptions } = await import('./classifier.ts');
    return createClassifier(classifierOptions(this.settings, this.log)).classify(node, facts);
  }

  async storedFacts(node: string): Promise<Hash | undefined> {
    const stored = await this.store?.nodes.facts(node);
    return stored && parseFacts(new Source(undefined, stored.document));
  }

  /** The active nodes whose facts are stored. */
  async nodesWithFacts(): Promise<string[]> {
    return (await this.store?.nodes.namesWithFacts()) ?? [];
  }

  /** Leaves in the store what a server's compile would. The site must have been opened with `createStore`. */
  async publish(request: SiteRequest, { catalog, exports, collected }: CompileResult): Promise<void> {
    const { node, facts, classificationDocument } = request;
    await this.store!.nodes.publish({
      node,
      environment: catalog.environment,
      exports: exports.map((resource) => encodeExport(resource)),
      collected,
      catalog: gzipSync(catalogToBytes(catalog)),
      classification: classificationDocument,
      facts: toJson(Hash.of({ name: node, values: facts })),
    });
  }

  async close(): Promise<void> {
    await this.exports?.close();
    await this.store?.close();
  }

  /** Read once, since it may be a pipe and serve many nodes. */
  private factsInFile(file: string): Promise<Hash> {
    const read = async (): Promise<Hash> => {
      const facts = await readFactsFile(file);
      const warning = this.compilerSettings.includeLegacyFacts ? legacyFactsWarning(facts, file) : undefined;
      if (warning) this.log(logEntryOf(warning));
      return facts;
    };
    if (!this.factsFiles.has(file)) this.factsFiles.set(file, read());
    return this.factsFiles.get(file)!;
  }

  private async knownFacts(node: string): Promise<Hash> {
    const stored = await this.storedFacts(node);
    if (stored) return stored;
    if (node !== this.settings.get('certname')) {
      this.log({ level: 'notice', message: `No facts are stored for ${node}, so this machine's are used` });
    }
    const { machineFacts } = await import('../facts/machine-facts.ts');
    return (this.ownFacts ??= machineFacts(this.settings, this.log));
  }
}
