export { AgentState } from './agent-state.ts';
export type { Endpoint } from './connection.ts';
export { serve, type ServiceSettings } from './service.ts';
export { parseOrder } from '../orders/order-record.ts';
export { tellCondition, type StandbySettings } from './standby.ts';
export { parseEndpoint } from './session.ts';
export { createClient, type AgentSettings, type ClientSettings } from './settings.ts';
