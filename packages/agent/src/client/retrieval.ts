import type { Catalog } from '@bunraku/catalog';
import { DiagnosticError, messageOf, problem, type Hash, type Log } from '@bunraku/values';
import type { AgentState } from './agent-state.ts';
import { syncPlugins } from './plugins.ts';
import { UNKNOWN_ENVIRONMENT } from './remote-files.ts';
import type { CatalogQuery, Session } from './session.ts';

const MAX_ENVIRONMENT_CHANGES = 4;

export interface RetrievalSettings {
  readonly environment: string;
  /** The environment was named for this run, so the run starts there and not where the last one ended. */
  readonly environmentIsExplicit: boolean;
  /** Refuse to be moved to another environment. */
  readonly strictEnvironment: boolean;
  readonly pluginsync: boolean;
  readonly ignorePluginErrors: boolean;
  readonly libdir: string;
  readonly pluginfactdest: string;
  readonly noop: boolean;
}

export interface RetrievalContext {
  readonly settings: RetrievalSettings;
  readonly session: Session;
  readonly state: AgentState;
  readonly transactionUuid: string;
  readonly log: Log;
  gatherFacts(environment: string): Promise<Hash>;
  readonly timed: <Result>(step: string, task: () => Promise<Result>) => Promise<Result>;
}

/** Where the server last put this node, if the settings let it be moved. */
export const rememberedEnvironment = (settings: RetrievalSettings, state: AgentState): string | undefined =>
  settings.strictEnvironment ? undefined : state.lastEnvironment(settings.environment);

/** Gets a fresh catalog: plugins, facts, then the request, and all three again if the node is moved or the code changes. */
export class Retrieval {
  /** Where the node belongs, as far as is known. A cached catalog from anywhere else is refused. */
  environment: string;

  private readonly remembered: string | undefined;

  constructor(private readonly context: RetrievalContext) {
    const { settings, state } = context;
    this.remembered = rememberedEnvironment(settings, state);
    this.environment = this.remembered ?? settings.environment;
  }

  async fetch(): Promise<Catalog> {
    const { settings, session, state, log, timed } = this.context;
    let environment = (this.environment = await this.startingEnvironment());
    for (let changes = 0; changes <= MAX_ENVIRONMENT_CHANGES; changes++) {
      log({ level: 'info', message: `Using environment '${environment}'` });
      const synced = settings.pluginsync ? await timed('plugin_sync', () => this.syncPlugins(environment)) : undefined;
      const facts = await this.context.gatherFacts(environment);
      const { catalog, received } = await timed('config_retrieval', () =>
        session.catalog(this.query(environment), facts, state.cachedJson()),
      );
      if (catalog.environment !== environment && settings.strictEnvironment) {
        const message = `The server puts this node in '${catalog.environment}', not '${environment}'`;
        throw problem('wrong-environment', `${message}, and strict_environment_mode is set`);
      }
      this.environment = catalog.environment;
      this.record('the environment', () => state.rememberEnvironment(settings.environment, catalog.environment));
      if (catalog.environment === environment) {
        if (synced !== undefined && synced !== catalog.codeId) {
          log({ level: 'info', message: `The code of '${environment}' has changed since the plugins were fetched` });
          continue;
        }
        this.record('the catalog', () => state.cacheCatalog(received));
        return catalog;
      }
      log({ level: 'notice', message: `The server moves this node from '${environment}' to '${catalog.environment}'` });
      environment = catalog.environment;
    }
    throw problem('wrong-environment', `The environment did not settle after ${MAX_ENVIRONMENT_CHANGES} changes`);
  }

  /** The new catalog is good although it cannot be written down. A noop run writes nothing. */
  private record(what: string, write: () => void): void {
    const { settings, log } = this.context;
    try {
      if (!settings.noop) write();
    } catch (error) {
      log({ level: 'err', message: `Could not keep ${what} for later runs: ${messageOf(error)}` });
    }
  }

  private async startingEnvironment(): Promise<string> {
    const { settings, session, log, timed } = this.context;
    if (settings.environmentIsExplicit || settings.strictEnvironment) return settings.environment;
    if (this.remembered !== undefined) return this.remembered;
    try {
      return await timed('node_retrieval', () => session.assignedEnvironment(this.query(settings.environment)));
    } catch (error) {
      // It only saves a round: the catalog request settles the environment, and reports what is wrong.
      log({ level: 'info', message: `Could not ask for this node's environment: ${messageOf(error)}` });
      return settings.environment;
    }
  }

  /** Gives the version of the code that they are from, if the server says. */
  private async syncPlugins(environment: string): Promise<string | undefined> {
    const { settings, session, log } = this.context;
    const files = session.files(environment);
    try {
      await syncPlugins(files, settings, log);
    } catch (error) {
      const gone = error instanceof DiagnosticError && error.diagnostic.code === UNKNOWN_ENVIRONMENT;
      if (!gone && !settings.ignorePluginErrors) throw error;
      log({ level: gone ? 'notice' : 'warning', message: `Skipping pluginsync: ${messageOf(error)}` });
    }
    return files.codeId;
  }

  private query(environment: string): CatalogQuery {
    const { settings, transactionUuid } = this.context;
    return { environment, configuredEnvironment: settings.environment, transactionUuid };
  }
}
