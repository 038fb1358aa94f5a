import type { CompilerSettings } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { Store } from '@bunraku/store';
import { DiagnosticError, parseJson, Source, unsettle, type Hash, type LogEntry } from '@bunraku/values';
import { answerFrom, type Question } from '../asking/questions.ts';
import type { Classifier } from '../classifier/index.ts';
import type { Environments } from '../code/environments.ts';
import type { CodeVersion } from '../code/version.ts';
import { assignedEnvironment, serverFactsOf, type SiteNode } from '../node.ts';
import { Slots } from '../pool/slots.ts';
import { WorkerPool } from '../pool/worker-pool.ts';
import type { CompileJob, CompileOutcome, FactsOutcome, Job, WorkerSettings } from './jobs.ts';
import type { SourcedFile } from './sourced-files.ts';
import { isVisit, type Run } from './trials.ts';

/** Requests that are let in for each worker, so that classifying and storing overlap with compiling. */
const ADMITTED_PER_WORKER = 4;

export interface CatalogSettings {
  readonly compiler: CompilerSettings;
  readonly certname: string;
  readonly workers: number;
  readonly compileMemoryMiB: number;
  readonly maxQueued: number;
  /** For a node that asks for an environment which does not exist. */
  readonly defaultEnvironment: string;
}

export interface CompileObserver {
  readonly wantsDebug: boolean;
  logged(entry: LogEntry, node: string): void;
  finished(outcome: 'success' | 'failure', milliseconds: number): void;
  /** A compile was ended together with its worker. */
  ended(reason: string): void;
  served(summary: { node: string; environment: string; resources: number; ms: number }): void;
}

export interface CatalogServices {
  readonly store: Store;
  readonly classifier: Classifier;
  readonly environments: Environments;
  readonly observer: CompileObserver;
  /** Says which version of an environment a node gets. */
  readonly versions: { servedTo(environment: string, node: string): Promise<CodeVersion> };
}

export interface CatalogRequest extends Pick<SiteNode, 'extensions'> {
  readonly node: string;
  readonly environment: string;
  /** As the agent sent them; without any, the stored ones are used. */
  readonly facts: string | undefined;
  /** The agent would rather be told of another environment than be given a catalog from it. */
  readonly checkEnvironment: boolean;
  /** By which the report of a run that was rolled back takes its exports back too. */
  readonly transactionUuid: string | undefined;
  readonly jobId: string | undefined;
  /** The agent would like a static catalog. */
  readonly wantsStatic: boolean;
  readonly signal: AbortSignal;
}

export type CatalogAnswer =
  | { readonly gzipped: Uint8Array }
  /** A static catalog, which still lacks the metadata of those files. */
  | { readonly json: Uint8Array; readonly sourced: readonly SourcedFile[]; readonly layout: EnvironmentLayout }
  | { readonly movedTo: string };

interface Placement {
  readonly classification: string | undefined;
  readonly environment: string;
  readonly version: CodeVersion;
  readonly layout: EnvironmentLayout;
}

/** A site as its server has it: takes a request for a catalog through the queue, the classifier, a worker and the store. */
export class Catalogs {
  private readonly admission: Slots;
  private readonly pool: WorkerPool<Job, CompileOutcome | FactsOutcome, Question>;
  private readonly serverFacts: SiteNode['serverFacts'];
  private recentMilliseconds = 100;

  constructor(
    private readonly settings: CatalogSettings,
    private readonly services: CatalogServices,
  ) {
    const { compiler, workers } = settings;
    this.admission = new Slots(workers * ADMITTED_PER_WORKER);
    this.pool = new WorkerPool({
      script: new URL('compile-worker.js', import.meta.url),
      settings: { compiler, debug: services.observer.wantsDebug } satisfies WorkerSettings,
      size: workers,
      timeoutSeconds: compiler.compileTimeoutSeconds,
      memoryMiB: settings.compileMemoryMiB,
    });
    this.serverFacts = serverFactsOf(settings.certname);
  }

  get load(): { workers: number; busy: number; queued: number } {
    const queued = Math.max(0, this.admission.load - this.settings.workers);
    return { workers: this.pool.size, busy: this.pool.busy, queued };
  }

  /** Undefined while the queue has room. Random, so that those who are turned away do not come back together. */
  retryAfterSeconds(): number | undefined {
    const { workers, maxQueued } = this.settings;
    if (this.admission.load < workers + maxQueued) return undefined;
    const backlogSeconds = (this.admission.load * this.recentMilliseconds) / workers / 1000;
    return 1 + Math.round(backlogSeconds * (0.5 + Math.random()));
  }

  /** The classifier's document, by the given facts or else the stored ones. */
  classify(node: string, facts?: string): Promise<string | undefined> {
    return this.services.classifier.classify(node, async (paths) => {
      const { picked } = await this.examine(node, facts ?? (await this.storedFacts(node)), paths);
      return parseJson(new Source(undefined, picked)) as Hash;
    });
  }

  /** The classifier's document, and the code that the node is to get, which exists. */
  async place(node: string, requested: string, facts?: string): Promise<Placement> {
    const { environments, versions } = this.services;
    const classification = await this.classify(node, facts);
    const assigned = assignedEnvironment(classification);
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

  /** Stores facts that came without a good compile, once a worker has found them sound. */
  async submitFacts(node: string, environment: string, facts: string): Promise<void> {
    const { noop } = await this.examine(node, facts, []);
    if (await this.isVisit({ node, environment, noop, isAssigned: false })) return;
    await this.services.store.nodes.saveFacts({ node, environment, document: facts, producer: this.settings.certname });
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async serve(request: CatalogRequest): Promise<CatalogAnswer> {
    const { node: name, facts: sent, extensions } = request;
    const { observer } = this.services;
    const facts = sent ?? (await this.storedFacts(name));
    const { classification, environment, version, layout } = await this.place(name, request.environment, facts).catch(
      async (error: unknown) => {
        // They are what an operator needs to see why, and what a classifier that reads the store may be lacking.
        if (sent !== undefined) await this.submitFacts(name, request.environment, sent);
        throw error;
      },
    );
    if (request.checkEnvironment && environment !== request.environment) return { movedTo: environment };

    const node = { name, facts, classification, extensions, serverFacts: this.serverFacts };
    const isStatic = request.wantsStatic && version.deployed !== undefined && layout.staticCatalogs === true;
    const outcome = await this.compile({ node, version, isStatic });
    for (const entry of outcome.logs) observer.logged(entry, name);
    await this.record(request, node, environment, outcome);
    const { packed, sent: form, resources } = unsettle(outcome.compiled);
    observer.served({ node: name, environment, resources, ms: Math.round(outcome.milliseconds) });
    return 'gzipped' in form ? form : { ...form, json: packed.json, layout };
  }

  /** A compile that failed leaves only its facts. */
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
      const catalog = compiled.result.packed;
      await nodes.publish({ ...sender, catalog, classification, facts, trial: noop, transactionUuid, jobId });
    } else if (facts !== undefined) {
      await nodes.saveFacts({ ...sender, environment, document: facts });
    }
  }

  private isVisit(run: Run): Promise<boolean> {
    const saysNoop = async (facts: string): Promise<boolean> => (await this.examine(run.node, facts, [])).noop;
    return isVisit(run, this.services.store, this.settings.defaultEnvironment, saysNoop);
  }

  private async storedFacts(node: string): Promise<string | undefined> {
    return (await this.services.store.nodes.facts(node))?.document;
  }

  private examine(name: string, facts: string | undefined, paths: readonly string[]): Promise<FactsOutcome> {
    return this.run({ kind: 'facts', node: { name, facts }, paths }) as Promise<FactsOutcome>;
  }

  private async compile(order: Omit<CompileJob, 'kind' | 'underLoad'>): Promise<CompileOutcome> {
    const { observer } = this.services;
    try {
      const job = { kind: 'compile', ...order, underLoad: this.pool.busy > 0 } as const;
      const outcome = (await this.run(job)) as CompileOutcome;
      observer.finished('result' in outcome.compiled ? 'success' : 'failure', outcome.milliseconds);
      this.recentMilliseconds += (outcome.milliseconds - this.recentMilliseconds) / 20;
      return outcome;
    } catch (error) {
      const code = error instanceof DiagnosticError ? error.diagnostic.code : 'fault';
      if (code !== 'bad-facts') observer.ended(code);
      throw error;
    }
  }

  private run(job: Job): Promise<CompileOutcome | FactsOutcome> {
    return this.pool.run(job, (question) => answerFrom(this.services.store, question));
  }
}
