import { setTimeout as sleep } from 'node:timers/promises';
import type { SecureContext } from 'node:tls';
import type { CompilerSettings } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { Store } from '@bunraku/store';
import { DiagnosticError, messageOf, summarizeDiagnostic, type LogEntry } from '@bunraku/values';
import { Slots } from '../pool/slots.ts';
import { WorkerPool } from '../pool/worker-pool.ts';
import { failureNotice } from './failure-notice.ts';
import { findProcessor, missingProcessor } from './find-processor.ts';
import type { ReportJob, ReportOutcome, ReportWorkerSettings } from './jobs.ts';
import { post } from './post.ts';

/** Every report is stored, whatever the setting says. */
const STORE_ALONE = ['store', 'puppetdb', 'none'];
const BUILT_IN = ['http', 'log'];
const REPORTS_AT_ONCE = 4;
const MEMORY_MIB = 2048;
/** For each processor. Reports that wait beyond this are read back from the store when their turn comes. */
const MAX_HELD_BYTES = 64 * 2 ** 20;
const MAX_WAITING = 100_000;
const DRAIN_POLL_MS = 50;

export interface ReportSettings {
  readonly processors: readonly string[];
  readonly reportUrl: URL | undefined;
  readonly failureWebhook: URL | undefined;
  /** For one processor and one report; 0 for no limit. */
  readonly timeoutSeconds: number;
  readonly secureContext: () => SecureContext | undefined;
}

export interface ReportServices {
  readonly store: Store;
  readonly compiler: CompilerSettings;
  /** Where to look for a processor, in order: the environment of the run, then the default one. */
  readonly layoutsFor: (environment: string | undefined, node: string) => Promise<EnvironmentLayout[]>;
  readonly logged: (entry: LogEntry, node?: string) => void;
  readonly finished: (processor: string, outcome: 'success' | 'failure') => void;
}

/** A report that is in the store. */
export interface Arrival {
  readonly id: string;
  readonly node: string;
  readonly environment: string | undefined;
}

/** One processor's queue. Each has its own, so that one that hangs holds up no other. */
interface Lane {
  readonly name: string;
  readonly slots: Slots;
  heldBytes: number;
  pool?: WorkerPool<ReportJob, ReportOutcome, never>;
}

const WEBHOOK = 'failure_webhook';

/** What is done with reports once they are stored and their nodes have been answered. */
export class ReportProcessors {
  private readonly lanes: readonly Lane[];
  private readonly stopping = new AbortController();

  constructor(
    private readonly settings: ReportSettings,
    private readonly services: ReportServices,
  ) {
    const names = [...new Set(settings.processors)].filter((name) => !STORE_ALONE.includes(name));
    if (settings.failureWebhook) names.push(WEBHOOK);
    this.lanes = names.map((name) => ({ name, slots: new Slots(REPORTS_AT_ONCE), heldBytes: 0 }));
  }

  get names(): string[] {
    return ['store', ...this.lanes.map(({ name }) => name).filter((name) => name !== WEBHOOK)];
  }

  /** The store and the webhook have no use for the resources that were in sync. */
  get needWholeReports(): boolean {
    return this.lanes.some(({ name }) => name !== WEBHOOK);
  }

  get waiting(): number {
    return this.lanes.reduce((sum, { slots }) => sum + slots.load, 0);
  }

  /** Only a warning, since the code may be deployed later. */
  warnOfMissing(layouts: () => readonly EnvironmentLayout[]): void {
    for (const name of this.names.slice(1)) {
      if (BUILT_IN.includes(name) || findProcessor(name, layouts())) continue;
      this.services.logged({ level: 'warning', message: missingProcessor(name) });
    }
  }

  submit(arrival: Arrival, document: Buffer): void {
    for (const lane of this.lanes) {
      const fits = lane.name !== WEBHOOK && lane.heldBytes + document.length <= MAX_HELD_BYTES;
      void this.enqueue(lane, arrival, fits ? document : undefined);
    }
  }

  /** Gives what is waiting that long to finish. Each report that is left is named in the log. */
  async close(patienceMs: number): Promise<void> {
    const deadline = performance.now() + patienceMs;
    while (this.waiting > 0 && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
    this.stopping.abort(new Error('The server is stopping'));
    await Promise.all(this.lanes.map(async ({ pool }) => pool?.close()));
    while (this.waiting > 0) await sleep(DRAIN_POLL_MS);
  }

  private async enqueue(lane: Lane, arrival: Arrival, document: Buffer | undefined): Promise<void> {
    const { logged, finished } = this.services;
    lane.heldBytes += document?.length ?? 0;
    try {
      if (lane.slots.load >= MAX_WAITING) throw new Error(`${MAX_WAITING} reports are waiting for it`);
      await lane.slots.run(() => this.process(lane, arrival, document));
      finished(lane.name, 'success');
    } catch (error) {
      const reason = error instanceof DiagnosticError ? summarizeDiagnostic(error.diagnostic) : messageOf(error);
      const message = `The processor ${lane.name} failed on the report ${arrival.id}, which is stored: ${reason}`;
      logged({ level: 'err', message }, arrival.node);
      finished(lane.name, 'failure');
    } finally {
      lane.heldBytes -= document?.length ?? 0;
    }
  }

  private async process(lane: Lane, { id, node, environment }: Arrival, document: Buffer | undefined): Promise<void> {
    this.stopping.signal.throwIfAborted();
    const { store, layoutsFor, logged } = this.services;
    const { name } = lane;
    const stored = document ? undefined : await store.reports.get(id);
    if (!document && !stored) return;
    if (name === WEBHOOK) {
      const notice = failureNotice(stored!);
      return notice === undefined ? undefined : this.post(this.settings.failureWebhook!, 'application/json', notice);
    }
    const report = stored?.document ?? new TextDecoder().decode(document);
    const job: ReportJob = BUILT_IN.includes(name)
      ? { kind: name === 'http' ? 'yaml' : 'logs', report }
      : { kind: 'ruby', name, layouts: await layoutsFor(environment, node), report };
    const { logs, yaml } = await this.poolOf(lane).run(job, () => Promise.resolve());
    for (const entry of logs) logged(entry, node);
    if (yaml !== undefined) await this.post(this.settings.reportUrl!, 'application/x-yaml', yaml);
  }

  private post(url: URL, type: string, body: string): Promise<void> {
    const { timeoutSeconds, secureContext } = this.settings;
    const limit = timeoutSeconds > 0 ? [AbortSignal.timeout(timeoutSeconds * 1000)] : [];
    const controller = new AbortController();
    const signals = [this.stopping.signal, ...limit];
    const abort = (): void => controller.abort();
    for (const signal of signals) signal.addEventListener('abort', abort);
    return post(url, body, { type, secureContext, signal: controller.signal }).finally(() => {
      for (const signal of signals) signal.removeEventListener('abort', abort);
    });
  }

  private poolOf(lane: Lane): NonNullable<Lane['pool']> {
    const { timeoutSeconds } = this.settings;
    this.stopping.signal.throwIfAborted();
    return (lane.pool ??= new WorkerPool({
      script: new URL('report-worker.js', import.meta.url),
      settings: { compiler: this.services.compiler, timeoutSeconds } satisfies ReportWorkerSettings,
      size: REPORTS_AT_ONCE,
      // Ruby ends itself at the time limit.
      timeoutSeconds: 0,
      memoryMiB: MEMORY_MIB,
    }));
  }
}
