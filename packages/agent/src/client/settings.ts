import type { Log } from '@bunraku/values';
import type { FactOptions } from '../facts/index.ts';
import type { RunSettings } from '../run/settings.ts';
import type { AgentState } from './agent-state.ts';
import type { ConnectionOptions } from './connection.ts';
import { Credentials, type CredentialSettings } from './credentials.ts';
import type { RetrievalSettings } from './retrieval.ts';
import { Session, type ServerSettings } from './session.ts';

/** How to wait for something: how often to try, where 0 is once, and for how long in all. */
export interface Patience {
  readonly intervalSeconds: number;
  readonly limitSeconds: number;
}

export interface ClientSettings {
  readonly credentials: CredentialSettings;
  readonly connection: Omit<ConnectionOptions, 'log' | 'signal'>;
  /** With no servers, only the cached catalog can be run. */
  readonly servers: ServerSettings;
}

/** What the agent is told. Settings may refer to the environment, so some are asked for once the server has named it. */
export interface AgentSettings extends ClientSettings {
  readonly state: AgentState;
  readonly retrieval: RetrievalSettings;
  readonly run: RunSettings;
  inEnvironment(environment: string): { readonly run: RunSettings; readonly libdir: string };
  factOptions(environment: string, log: Log): FactOptions;
  readonly useCachedCatalog: boolean;
  readonly useCacheOnFailure: boolean;
  readonly resubmitFacts: boolean;
  readonly sendsReport: boolean;
  /** The longest random wait before the run. */
  readonly splaySeconds: number;
  /** 0 for no limit. */
  readonly timeoutSeconds: number;
  readonly forCertificate: Patience;
  readonly forLock: Patience;
}

export interface Client {
  readonly credentials: Credentials;
  /** Undefined if no server is set. */
  readonly session: Session | undefined;
}

/** `signal` ends the requests in progress, and fails later ones. */
export function createClient(settings: ClientSettings, log: Log, signal?: AbortSignal): Client {
  const options = { ...settings.connection, log, signal };
  const credentials = new Credentials(settings.credentials, options);
  const hasServer = settings.servers.servers.length > 0;
  return { credentials, session: hasServer ? new Session(settings.servers, credentials, options) : undefined };
}
