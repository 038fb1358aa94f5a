export { AgentState } from './agent-state.ts';
export { formatEndpoint, type ConnectionOptions, type Endpoint } from './connection.ts';
export { Credentials } from './credentials.ts';
export { Daemon, pause } from './daemon.ts';
export { rememberedEnvironment, Retrieval, type RetrievalSettings } from './retrieval.ts';
export { parseEndpoint, Session } from './session.ts';
