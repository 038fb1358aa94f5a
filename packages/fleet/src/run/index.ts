export { readAgentMessage } from './agent-message.ts';
export { runNodes, type NodeResult } from './run-nodes.ts';
export { WaitingRoom } from './waiting-room.ts';
