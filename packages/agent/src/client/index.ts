export { AgentState } from './agent-state.ts';
export { formatEndpoint, type ConnectionOptions, type Endpoint } from './connection.ts';
export { Credentials } from './credentials.ts';
export { Daemon, pause } from './daemon.ts';
export { Retrieval } from './retrieval.ts';
export { parseEndpoint, Session } from './session.ts';
