import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Catalog, Report } from '@bunraku/catalog';
import { DiagnosticError, messageOf, type Hash, type Log } from '@bunraku/values';
import { gatherFacts } from '../facts/index.ts';
import { afterPostrun } from '../run/hooks.ts';
import { applyOnThisMachine, finishRun, startReport } from '../run/run.ts';
import { secondsSince, type Reporter } from '../transaction/reporter.ts';
import { formatEndpoint } from './connection.ts';
import { Outbox } from './outbox.ts';
import { rememberedEnvironment, Retrieval } from './retrieval.ts';
import type { Session } from './session.ts';
import { createClient, type AgentSettings, type Client } from './settings.ts';

/** One run of the agent, from asking for a catalog to sending the report. The caller holds the run lock. */
export class AgentRun {
  private readonly transactionUuid = randomUUID();
  private readonly reporter: Reporter;
  private readonly client: Client;
  /** A stop cuts requests short only until there is a catalog; after that the current resource and the report go on. */
  private readonly requests = new AbortController();
  private readonly initialEnvironment: string;
  private environment: string;
  private facts: Hash | undefined;
  private factFailure: unknown;
  private cacheStatus: Report['cached_catalog_status'] = 'not_used';

  constructor(
    private readonly settings: AgentSettings,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {
    this.reporter = startReport(settings.run, log, this.transactionUuid);
    this.client = createClient(settings, this.reporter.log, this.requests.signal);
    this.environment = this.initialEnvironment =
      rememberedEnvironment(settings.retrieval, settings.state) ?? settings.retrieval.environment;
  }

  /** Gives the exit status, with the report. */
  async perform(): Promise<{ status: number; report: Report }> {
    const { settings, log, reporter, signal, initialEnvironment } = this;
    const { credentials, session } = this.client;
    const stopRequests = (): void => this.requests.abort();
    signal.addEventListener('abort', stopRequests);
    const catalog = await this.obtainCatalog();
    const facts = catalog && (this.facts ?? (await this.factsForCache(catalog)));
    signal.removeEventListener('abort', stopRequests);

    const report: Report = {
      ...(catalog && facts
        ? await this.apply(catalog, facts)
        : await afterPostrun(settings.run.hooks, reporter, reporter.finish())),
      environment: this.environment,
      cached_catalog_status: this.cacheStatus,
      server_used: session && formatEndpoint(session.server),
    };
    const status = finishRun({ report, catalog, initialEnvironment }, settings.run, log);
    if (session && credentials.complete) await this.tellServer(session, report);
    session?.close();
    return { status, report };
  }

  private async obtainCatalog(): Promise<Catalog | undefined> {
    const { settings, reporter } = this;
    const { session } = this.client;
    if (settings.useCachedCatalog) {
      // Files and the report still go to a server, if one is up.
      await session?.chooseServer().catch((error) => reporter.log({ level: 'warning', message: messageOf(error) }));
      return this.fromCache('explicitly_requested');
    }
    try {
      return await this.fetch(session!);
    } catch (error) {
      reporter.log({ level: 'err', message: `Could not retrieve catalog from remote server: ${messageOf(error)}` });
      if (settings.useCacheOnFailure && this.blamesServer(error) && !this.signal.aborted)
        return this.fromCache('on_failure');
      reporter.log({ level: 'err', message: 'Could not retrieve catalog; skipping run' });
      return undefined;
    }
  }

  /**
   * Only then may the cached catalog stand in. After a fault of this machine, such as a full disk, a newer catalog is
   * there to be had, and a server that puts the node elsewhere has said that the cached one is not the node's.
   */
  private blamesServer(error: unknown): boolean {
    // A download that breaks off fails in `read`; every other call to the system here is on a file.
    const isLocal =
      error === this.factFailure || (error instanceof Error && 'syscall' in error && error.syscall !== 'read');
    return !isLocal && !(error instanceof DiagnosticError && error.diagnostic.code === 'wrong-environment');
  }

  private async fetch(session: Session): Promise<Catalog> {
    await session.chooseServer();
    await this.client.credentials.maintain(session.ca);
    const retrieval = new Retrieval({
      settings: this.settings.retrieval,
      session,
      state: this.settings.state,
      transactionUuid: this.transactionUuid,
      log: this.reporter.log,
      gatherFacts: (environment) => this.gatherFacts(environment),
      timed: (step, task) => this.timed(step, task),
    });
    try {
      return await retrieval.fetch();
    } finally {
      this.environment = retrieval.environment;
    }
  }

  private fromCache(status: Report['cached_catalog_status']): Catalog | undefined {
    const { log } = this.reporter;
    try {
      const catalog = this.settings.state.cachedCatalog(this.environment);
      this.cacheStatus = status;
      log({ level: 'notice', message: `Using cached catalog from environment '${catalog.environment}'` });
      return catalog;
    } catch (error) {
      log({ level: 'err', message: `${messageOf(error)}; skipping run` });
      return undefined;
    }
  }

  private factsForCache({ environment }: Catalog): Promise<Hash | undefined> {
    return this.gatherFacts(environment).catch((error: unknown) => {
      this.reporter.log({ level: 'err', message: `${messageOf(error)}; skipping run` });
      return undefined;
    });
  }

  private async apply(catalog: Catalog, facts: Hash): Promise<Report> {
    const { reporter, signal } = this;
    const { environment } = catalog;
    const { run, libdir } = this.settings.inEnvironment(environment);
    return applyOnThisMachine(catalog, run, {
      reporter,
      signal,
      facts,
      libraries: [libdir],
      files: this.client.session?.fileServices(catalog) ?? {},
    });
  }

  /** The run has happened, so a failure here is logged and leaves the exit status alone. */
  private async tellServer(session: Session, report: Report): Promise<void> {
    const { settings, log } = this;
    const outbox = new Outbox(path.join(settings.run.transaction.statedir, 'unsent_reports'), log);
    if (this.requests.signal.aborted) return settings.sendsReport ? outbox.keep(report) : undefined;
    if (settings.resubmitFacts && report.transaction_completed) {
      await this.gatherFacts(this.environment)
        .then((facts) => session.submitFacts(this.environment, facts))
        .catch((error: unknown) => log({ level: 'err', message: `Could not send facts: ${messageOf(error)}` }));
    }
    if (settings.sendsReport) await outbox.deliver(report, (next) => session.submitReport(next));
  }

  private async gatherFacts(environment: string): Promise<Hash> {
    const options = this.settings.factOptions(environment, this.reporter.log);
    try {
      return (this.facts = await this.timed('fact_generation', () => gatherFacts(options)));
    } catch (error) {
      this.factFailure = error;
      throw error;
    }
  }

  private async timed<Result>(step: string, task: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    try {
      return await task();
    } finally {
      this.reporter.addTime(step, secondsSince(start));
    }
  }
}
