import type { CompilerSettings } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import type { Store } from '@bunraku/store';
import { DiagnosticError, type LogEntry } from '@bunraku/values';
import { answerFrom, type Question } from '../asking/questions.ts';
import { WorkerPool } from '../pool/worker-pool.ts';
import type { CompileJob, CompileOutcome, FactsJob, FactsOutcome, Job, Outcome, WorkerSettings } from './jobs.ts';
import type { OnBehalfDocument } from './requests.ts';

export interface PoolSettings {
  readonly compiler: CompilerSettings;
  readonly workers: number;
  readonly compileMemoryMiB: number;
}

export type CompilePool = WorkerPool<Job, Outcome, Question>;

/** Its first worker starts to load the compiler at once. */
export const startCompilePool = ({ compiler, workers, compileMemoryMiB }: PoolSettings, debug: boolean): CompilePool =>
  new WorkerPool({
    script: new URL('compile-worker.cjs', import.meta.url),
    settings: { compiler, debug } satisfies WorkerSettings,
    size: workers,
    timeoutSeconds: compiler.compileTimeoutSeconds,
    memoryMiB: compileMemoryMiB,
  });

export interface CompileObserver {
  logged(entry: LogEntry, node: string): void;
  finished(outcome: 'success' | 'failure', milliseconds: number): void;
  /** A compile was ended together with its worker. */
  ended(reason: string): void;
  served(summary: { node: string; environment: string; resources: number; ms: number }): void;
}

/** A server's worker threads, with a method for each kind of job. */
export class Workers {
  /** How long compiles have been taking. */
  recentMilliseconds = 100;

  constructor(
    readonly pool: CompilePool,
    private readonly store: Store,
    private readonly observer: CompileObserver,
  ) {}

  examine(name: string, facts: string | undefined, more: Omit<FactsJob, 'kind' | 'node'> = {}): Promise<FactsOutcome> {
    return this.run({ kind: 'facts', node: { name, facts }, ...more }) as Promise<FactsOutcome>;
  }

  listClasses(layout: EnvironmentLayout): Promise<string> {
    return this.run({ kind: 'classes', layout }) as Promise<string>;
  }

  readOnBehalf(document: string): Promise<OnBehalfDocument> {
    return this.run({ kind: 'on-behalf', document }) as Promise<OnBehalfDocument>;
  }

  async compile(order: Omit<CompileJob, 'kind' | 'underLoad'>): Promise<CompileOutcome> {
    const { observer } = this;
    try {
      const outcome = (await this.run({ kind: 'compile', ...order, underLoad: this.pool.busy > 0 })) as CompileOutcome;
      observer.finished('result' in outcome.compiled ? 'success' : 'failure', outcome.milliseconds);
      this.recentMilliseconds += (outcome.milliseconds - this.recentMilliseconds) / 20;
      for (const entry of outcome.logs) observer.logged(entry, order.node.name);
      return outcome;
    } catch (error) {
      const code = error instanceof DiagnosticError ? error.diagnostic.code : 'fault';
      if (code !== 'bad-facts') observer.ended(code);
      throw error;
    }
  }

  private run(job: Job): Promise<Outcome> {
    return this.pool.run(job, (question) => answerFrom(this.store, question));
  }
}
