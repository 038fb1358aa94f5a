import path from 'node:path';
import { secondsSince, type Reporter } from '@bunraku/agent';
import { formatEndpoint, rememberedEnvironment, Retrieval, type AgentState, type Session } from '@bunraku/agent/client';
import { gatherFacts } from '@bunraku/agent/facts';
import type { Catalog, Report } from '@bunraku/catalog';
import { DiagnosticError, messageOf, type Hash, type Log } from '@bunraku/values';
import { factOptions } from '../facts/machine-facts.ts';
import { applyOnThisMachine, finishRun, startReport } from '../run/run.ts';
import type { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { agentState, createClient, retrievalSettings, type Client } from './client-settings.ts';

/** One run of the agent, from asking for a catalog to sending the report. The caller holds the run lock. */
export class AgentRun {
  private readonly transactionUuid = crypto.randomUUID();
  private readonly reporter: Reporter;
  private readonly state: AgentState;
  private readonly client: Client;
  /** A stop cuts requests short only until there is a catalog; after that the current resource and the report go on. */
  private readonly requests = new AbortController();
  private readonly initialEnvironment: string;
  private environment: string;
  private facts: Hash | undefined;
  private cacheStatus: Report['cached_catalog_status'] = 'not_used';

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {
    this.reporter = startReport(settings, log, this.transactionUuid);
    this.state = agentState(settings);
    this.client = createClient(settings, this.reporter.log, this.requests.signal);
    this.environment = this.initialEnvironment =
      rememberedEnvironment(retrievalSettings(settings), this.state) ?? settings.get('environment');
  }

  /** Gives the exit status. */
  async perform(): Promise<number> {
    const { settings, log, signal, initialEnvironment } = this;
    const { credentials, session } = this.client;
    const stopRequests = (): void => this.requests.abort();
    signal.addEventListener('abort', stopRequests);
    const catalog = await this.obtainCatalog();
    signal.removeEventListener('abort', stopRequests);

    const report: Report = {
      ...(catalog ? await this.apply(catalog) : this.reporter.finish()),
      environment: this.environment,
      cached_catalog_status: this.cacheStatus,
      server_used: session && formatEndpoint(session.server),
    };
    const status = finishRun({ mode: 'agent', report, catalog, initialEnvironment }, settings, log);
    if (session && credentials.complete && !this.requests.signal.aborted) await this.tellServer(session, report);
    session?.close();
    return status;
  }

  private async obtainCatalog(): Promise<Catalog | undefined> {
    const { settings, reporter } = this;
    const { session } = this.client;
    if (settings.get('use_cached_catalog')) {
      // Files and the report still go to a server, if one is up.
      await session?.chooseServer().catch((error) => reporter.log({ level: 'warning', message: messageOf(error) }));
      return this.fromCache('explicitly_requested');
    }
    try {
      return await this.fetch(session!);
    } catch (error) {
      reporter.log({ level: 'err', message: `Could not retrieve catalog from remote server: ${messageOf(error)}` });
      // A server that puts the node elsewhere has answered, and has said that the cached catalog is not the node's.
      const disowned = error instanceof DiagnosticError && error.diagnostic.code === 'wrong-environment';
      if (settings.get('usecacheonfailure') && !disowned && !this.signal.aborted) return this.fromCache('on_failure');
      reporter.log({ level: 'err', message: 'Could not retrieve catalog; skipping run' });
      return undefined;
    }
  }

  private async fetch(session: Session): Promise<Catalog> {
    await session.chooseServer();
    await this.client.credentials.maintain(session.ca);
    const retrieval = new Retrieval({
      settings: retrievalSettings(this.settings),
      session,
      state: this.state,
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
      const catalog = this.state.cachedCatalog(this.environment);
      this.cacheStatus = status;
      log({ level: 'notice', message: `Using cached catalog from environment '${catalog.environment}'` });
      return catalog;
    } catch (error) {
      log({ level: 'err', message: `${messageOf(error)}; skipping run` });
      return undefined;
    }
  }

  private async apply(catalog: Catalog): Promise<Report> {
    const { reporter, signal } = this;
    const { environment } = catalog;
    const settings = this.settings.with({ environment });
    const libdir = settings.get('libdir');
    return applyOnThisMachine(catalog, settings, {
      mode: 'agent',
      reporter,
      signal,
      facts: this.facts ?? (await this.gatherFacts(environment)),
      libraries: [libdir],
      files: this.client.session?.fileServices(environment) ?? {},
      // The synced plugins are laid out as an environment's own `lib` is, so Deferred values find their functions.
      code: {
        ...compilerSettings(settings),
        modulepath: [],
        environmentRoots: { [environment]: path.dirname(libdir) },
      },
    });
  }

  /** The run has happened, so a failure here is logged and leaves the exit status alone. */
  private async tellServer(session: Session, report: Report): Promise<void> {
    const { settings, log } = this;
    const complain = (what: string) => (error: unknown) =>
      log({ level: 'err', message: `Could not send ${what}: ${messageOf(error)}` });
    if (settings.get('resubmit_facts') && report.transaction_completed) {
      await session.submitFacts(this.environment, await this.gatherFacts(this.environment)).catch(complain('facts'));
    }
    if (settings.get('report')) await session.submitReport(report).catch(complain('report'));
  }

  private async gatherFacts(environment: string): Promise<Hash> {
    const { settings, reporter } = this;
    // Ruby's facts see the environment of the run, whereas agent_specified_environment is the configured one.
    const { setting } = factOptions(settings.with({ environment }), reporter.log);
    const options = { ...factOptions(settings, reporter.log), setting };
    return (this.facts = await this.timed('fact_generation', () => gatherFacts(options)));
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
