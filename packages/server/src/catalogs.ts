import type { CompilerSettings } from '@bunraku/compiler';
import type { Store } from '@bunraku/store';
import type { FoundRecord, TermQuery } from '@bunraku/store/light';
import { DiagnosticError, type Hash } from '@bunraku/values';
import type { Classifier } from '@bunraku/site/classifier';
import type { Environments } from './environments.ts';
import { readFacts, type CompileJob, type CompileOutcome, type WorkerSettings } from '@bunraku/site';
import { Slots, unsettle, WorkerPool } from '@bunraku/site/pool';
import type { Telemetry } from './telemetry.ts';

/** Requests that are let in for each worker, so that classifying and storing overlap with compiling. */
const ADMITTED_PER_WORKER = 4;
/** The compiler stops itself at the time limit, and can say where. The worker is ended only if it does not. */
const TIMEOUT_GRACE_SECONDS = 2;

export interface CatalogSettings {
  readonly compiler: CompilerSettings;
  readonly workers: number;
  readonly compileMemoryMiB: number;
  readonly maxQueued: number;
  /** For a node that asks for an environment which does not exist. */
  readonly defaultEnvironment: string;
  readonly serverFacts: Readonly<Record<string, string>>;
}

export interface CatalogServices {
  readonly store: Store;
  readonly classifier: Classifier;
  readonly environments: Environments;
  readonly telemetry: Telemetry;
}

export interface CatalogRequest extends Pick<CompileJob, 'node' | 'environment' | 'facts' | 'trustedExtensions'> {
  /** The agent would rather be told of another environment than be given a catalog from it. */
  readonly checkEnvironment: boolean;
  readonly signal: AbortSignal;
}

export type CatalogAnswer = { readonly gzipped: Uint8Array } | { readonly movedTo: string };

/** Takes a request for a catalog through the queue, the classifier, a worker and the store. */
export class Catalogs {
  private readonly admission: Slots;
  private readonly pool: WorkerPool<CompileJob, CompileOutcome, TermQuery, FoundRecord[]>;
  private recentMilliseconds = 100;

  constructor(
    private readonly settings: CatalogSettings,
    private readonly services: CatalogServices,
  ) {
    const { compiler, workers } = settings;
    const { store, telemetry } = services;
    const limit = compiler.compileTimeoutSeconds;
    this.admission = new Slots(workers * ADMITTED_PER_WORKER);
    this.pool = new WorkerPool({
      script: new URL('compile-worker.js', import.meta.url),
      settings: { compiler, debug: telemetry.log.isLevelEnabled('debug') } satisfies WorkerSettings,
      size: workers,
      timeoutMs: limit === 0 ? 0 : (limit + TIMEOUT_GRACE_SECONDS) * 1000,
      memoryMiB: settings.compileMemoryMiB,
      answer: (query) => store.exports.collect(query),
    });
    telemetry.gauge('bunraku_workers', 'Compile workers that are started', () => this.pool.size);
    telemetry.gauge('bunraku_busy_workers', 'Compile workers that are at work', () => this.pool.busy);
    telemetry.gauge('bunraku_queued_requests', 'Catalog requests that wait for a worker', () => this.queued);
  }

  /** Undefined while the queue has room. Random, so that those who are turned away do not come back together. */
  retryAfterSeconds(): number | undefined {
    const { workers, maxQueued } = this.settings;
    if (this.admission.load < workers + maxQueued) return undefined;
    const backlogSeconds = (this.admission.load * this.recentMilliseconds) / workers / 1000;
    return 1 + Math.round(backlogSeconds * (0.5 + Math.random()));
  }

  /** The classifier's document, and the environment that the node belongs in, which exists. */
  async classify(
    node: string,
    requested: string,
    facts: () => Hash | Promise<Hash>,
  ): Promise<{ classification: string | undefined; environment: string }> {
    const { classifier, environments } = this.services;
    const classification = await classifier.classify(node, facts);
    const assigned = classification && (JSON.parse(classification) as { environment?: string }).environment;
    if (!assigned && environments.find(requested)) return { classification, environment: requested };
    const environment = assigned || this.settings.defaultEnvironment;
    if (!environments.find(environment)) throw environments.unknown(environment);
    return { classification, environment };
  }

  request(request: CatalogRequest): Promise<CatalogAnswer> {
    return this.admission.run(() => this.serve(request), request.signal);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private get queued(): number {
    return Math.max(0, this.admission.load - this.settings.workers);
  }

  private async serve(request: CatalogRequest): Promise<CatalogAnswer> {
    const { node, trustedExtensions } = request;
    const { store, telemetry } = this.services;
    const facts = request.facts ?? (await store.nodes.facts(node))?.document;
    const { classification, environment } = await this.classify(node, request.environment, () =>
      readFacts(node, facts),
    ).catch(async (error: unknown) => {
      // They are what an operator needs to see why, and what a classifier that reads the store may be lacking.
      readFacts(node, request.facts);
      await this.keepFacts(request, request.environment);
      throw error;
    });
    if (request.checkEnvironment && environment !== request.environment) return { movedTo: environment };

    const { serverFacts } = this.settings;
    const outcome = await this.compile({ node, environment, facts, classification, trustedExtensions, serverFacts });
    for (const entry of outcome.logs) telemetry.relay(entry, node);
    if (!('result' in outcome.compiled)) await this.keepFacts(request, environment);
    const { catalog, resources, exports, collected } = unsettle(outcome.compiled);
    await store.nodes.publish({ node, environment, exports, collected, catalog, classification, facts: request.facts });
    telemetry.log.info({ node, environment, resources, ms: Math.round(outcome.milliseconds) }, 'compiled');
    return { gzipped: catalog };
  }

  private async keepFacts({ node, facts }: CatalogRequest, environment: string): Promise<void> {
    if (facts !== undefined) await this.services.store.nodes.saveFacts(node, environment, facts);
  }

  private async compile(job: Omit<CompileJob, 'underLoad'>): Promise<CompileOutcome> {
    const { compiles, endedCompiles } = this.services.telemetry;
    try {
      const outcome = await this.pool.run({ ...job, underLoad: this.pool.busy > 0 });
      compiles.observe({ outcome: 'result' in outcome.compiled ? 'success' : 'failure' }, outcome.milliseconds / 1000);
      this.recentMilliseconds += (outcome.milliseconds - this.recentMilliseconds) / 20;
      return outcome;
    } catch (error) {
      const code = error instanceof DiagnosticError ? error.diagnostic.code : 'fault';
      if (code !== 'bad-facts') endedCompiles.inc({ reason: code });
      throw error;
    }
  }
}
