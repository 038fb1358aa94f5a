export { checkServerFiles } from './check-files.ts';
export { startServer, type RunningServer, type ServerParts, type ServerSettings } from './server.ts';
export { Telemetry } from './telemetry.ts';
