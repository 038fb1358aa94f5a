import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { OidNames } from '@bunraku/pki';
import type { Store } from '@bunraku/store';
import { movableOf } from '@bunraku/store/light';
import { parseJson, Source, unsettle, type Hash } from '@bunraku/values';
import type { Classifier } from '../classifier/index.ts';
import type { Environments } from '../code/environments.ts';
import type { CodeVersion } from '../code/version.ts';
import type { FactsFolder } from '../facts/copies.ts';
import { assignedEnvironment, serverFactsOf, type SiteNode } from '../node.ts';
import { Slots } from '../pool/slots.ts';
import { extensionsOf } from '../standing.ts';
import { vouchFor, type ExternalTrust } from '../vouching.ts';
import type { CompileOutcome } from './jobs.ts';
import type { CatalogAnswer, CatalogRequest, OnBehalfAnswer, OnBehalfDocument, OnBehalfRequest } from './requests.ts';
import { isVisit, type Run } from './trials.ts';
import { Workers, type CompileObserver, type CompilePool, type PoolSettings } from './workers.ts';

/** Requests that are let in for each worker, so that classifying and storing overlap with compiling. */
const ADMITTED_PER_WORKER = 4;

export interface CatalogSettings extends PoolSettings {
  readonly certname: string;
  readonly maxQueued: number;
  /** For a node that asks for an environment which does not exist. */
  readonly defaultEnvironment: string;
  readonly oidNames: OidNames;
  readonly externalTrust: ExternalTrust | undefined;
  /** Where the facts that a node sends are written before the classifier is asked. */
  readonly factsFolders: readonly FactsFolder[];
}

export interface CatalogServices {
  readonly pool: CompilePool;
  readonly store: Store;
  readonly classifier: Classifier;
  readonly environments: Environments;
  readonly observer: CompileObserver;
  /** Says which version of an environment a node gets. */
  readonly versions: { servedTo(environment: string, node: string): Promise<CodeVersion> };
}

interface Placement {
  readonly classification: string | undefined;
  readonly environment: string;
  readonly version: CodeVersion;
  readonly layout: EnvironmentLayout;
}

/** A site as its server has it: takes a request for a catalog through the queue, the classifier, a worker and the store. */
export class Catalogs {
  private readonly admission: Slots;
  private readonly workers: Workers;
  private readonly serverFacts: SiteNode['serverFacts'];

  constructor(
    private readonly settings: CatalogSettings,
    private readonly services: CatalogServices,
  ) {
    this.admission = new Slots(settings.workers * ADMITTED_PER_WORKER);
    this.workers = new Workers(services.pool, services.store, services.observer);
    this.serverFacts = serverFactsOf(settings.certname);
  }

  get load(): { workers: number; busy: number; queued: number } {
    const queued = Math.max(0, this.admission.load - this.settings.workers);
    return { workers: this.workers.pool.size, busy: this.workers.pool.busy, queued };
  }

  /** Undefined while the queue has room. Random, so that those who are turned away do not come back together. */
  retryAfterSeconds(): number | undefined {
    const { workers, maxQueued } = this.settings;
    if (this.admission.load < workers + maxQueued) return undefined;
    const backlogSeconds = (this.admission.load * this.workers.recentMilliseconds) / workers / 1000;
    return 1 + Math.round(backlogSeconds * (0.5 + Math.random()));
  }

  /** The classifier's document, by the given facts or else the stored ones. */
  classify(node: string, facts?: string): Promise<string | undefined> {
    return this.services.classifier.classify(node, async (paths) => {
      const { picked } = await this.workers.examine(node, facts ?? (await this.storedFacts(node)), { paths });
      return parseJson(new Source(undefined, picked)) as Hash;
    });
  }

  /** The classifier's document, and the code that the node is to get, which exists. */
  async place(node: string, requested: string, facts?: string, insists = false): Promise<Placement> {
    const { environments, versions } = this.services;
    const classification = await this.classify(node, facts);
    const assigned = insists ? requested : assignedEnvironment(classification);
    const candidates = assigned ? [assigned] : [requested, this.settings.defaultEnvironment];
    for (const environment of candidates) {
      const version = await versions.servedTo(environment, node);
      const layout = environments.find(version);
      if (layout) return { classification, environment, version, layout };
    }
    throw environments.unknown(candidates.at(-1)!);
  }

  request(request: CatalogRequest): Promise<CatalogAnswer> {
    return this.admission.run(() => this.serve(request), request.signal);
  }

  /** A document of the wrong shape is a `bad-catalog-request`. */
  readOnBehalf(document: string): Promise<OnBehalfDocument> {
    return this.workers.readOnBehalf(document);
  }

  /** The node is as its own certificate says, unless the client says otherwise. */
  requestOnBehalf(request: OnBehalfRequest): Promise<OnBehalfAnswer> {
    return this.admission.run(() => this.serveOnBehalf(request), request.signal);
  }

  /** The JSON of an environment's classes and their parameters. */
  listClasses(layout: EnvironmentLayout): Promise<string> {
    return this.workers.listClasses(layout);
  }

  /** Stores facts that came without a good compile, once a worker has found them sound. */
  async submitFacts(node: string, environment: string, facts: string): Promise<void> {
    const { noop } = await this.workers.examine(node, facts, { copyTo: this.settings.factsFolders });
    if (await this.isVisit({ node, environment, noop, isAssigned: false })) return;
    await this.services.store.nodes.saveFacts({ node, environment, document: facts, producer: this.settings.certname });
  }

  close(): Promise<void> {
    return this.workers.pool.close();
  }

  private async serve(request: CatalogRequest): Promise<CatalogAnswer> {
    const { node: name, facts: sent, extensions, held } = request;
    const { observer } = this.services;
    const facts = sent ?? (await this.storedFacts(name));
    const keepFacts = async (error: unknown): Promise<never> => {
      // They are what an operator needs to see why, and what a classifier that reads the store may be lacking.
      if (sent !== undefined) await this.submitFacts(name, request.environment, sent);
      throw error;
    };
    await this.copyFacts(name, sent);
    const placing = this.place(name, request.environment, facts);
    const { classification, environment, version, layout } = await placing.catch(keepFacts);
    if (request.checkEnvironment && environment !== request.environment) return { movedTo: environment };

    const node = await this.vouchFor({ name, facts, classification, extensions }).catch(keepFacts);
    const isStatic = request.wantsStatic && version.deployed !== undefined && layout.staticCatalogs === true;
    const outcome = await this.workers.compile({ node, version, form: isStatic ? 'static' : 'gzipped', held });
    await this.record(request, node, environment, outcome);
    const { packed, sent: form, resources } = unsettle(outcome.compiled);
    observer.served({ node: name, environment, resources, ms: Math.round(outcome.milliseconds) });
    if (form.head !== undefined) return { head: form.head };
    return form.gzipped ? { gzipped: form.gzipped } : { sourced: form.sourced!, json: packed.json, layout };
  }

  private async serveOnBehalf(request: OnBehalfRequest): Promise<OnBehalfAnswer> {
    const { node: name, claimedTrust, stores, transactionUuid, jobId, wantsDebug } = request;
    const { store } = this.services;
    const last = await store.nodes.facts(name);
    const facts = request.facts ?? last?.document;
    if (stores?.facts) await this.copyFacts(name, request.facts);
    const placement = await this.place(name, request.environment, facts, request.insistsOnEnvironment);
    const { classification, environment, version } = placement;
    const extensions = await extensionsOf(name, store, last);
    const node = await this.vouchFor({ name, facts, classification, extensions, claimedTrust });
    const form = request.withExports ? 'text-with-exports' : 'text';
    const { compiled, logs, trusted } = await this.workers.compile({ node, version, form, wantsDebug });
    const sender = { node: name, trusted, producer: this.settings.certname };
    if (stores?.facts && facts !== undefined) await store.nodes.saveFacts({ ...sender, environment, document: facts });
    const { packed: catalog, sent } = unsettle(compiled);
    if (stores?.catalog) await store.nodes.publish({ ...sender, catalog, classification, transactionUuid, jobId });
    return { catalog: sent.text!, logs };
  }

  /** A compile that failed leaves only its facts, and what the classifier said. */
  private async record(
    { node, facts, transactionUuid, jobId }: CatalogRequest,
    { classification }: SiteNode,
    environment: string,
    { compiled, noop, trusted }: CompileOutcome,
  ): Promise<void> {
    const { nodes } = this.services.store;
    const isAssigned = assignedEnvironment(classification) !== undefined;
    if (await this.isVisit({ node, environment, noop, isAssigned })) return;
    const sender = { node, trusted, producer: this.settings.certname };
    if ('result' in compiled) {
      const { packed: catalog, sent } = compiled.result;
      const transfer = sent.sourced ? [] : movableOf(catalog);
      await nodes.publish({ ...sender, catalog, classification, facts, trial: noop, transactionUuid, jobId, transfer });
      return;
    }
    if (facts !== undefined) await nodes.saveFacts({ ...sender, environment, document: facts });
    await nodes.noteFailure(node, classification);
  }

  private isVisit(run: Run): Promise<boolean> {
    const saysNoop = async (facts: string): Promise<boolean> => (await this.workers.examine(run.node, facts)).noop;
    return isVisit(run, this.services.store, this.settings.defaultEnvironment, saysNoop);
  }

  private async storedFacts(node: string): Promise<string | undefined> {
    return (await this.services.store.nodes.facts(node))?.document;
  }

  private vouchFor(node: Omit<SiteNode, 'serverFacts'>): Promise<SiteNode> {
    const { oidNames, externalTrust } = this.settings;
    const external = node.claimedTrust === undefined ? externalTrust : undefined;
    return vouchFor({ ...node, serverFacts: this.serverFacts }, oidNames, external);
  }

  private async copyFacts(node: string, facts: string | undefined): Promise<void> {
    const { factsFolders: copyTo } = this.settings;
    if (facts !== undefined && copyTo.length > 0) await this.workers.examine(node, facts, { copyTo });
  }
}
