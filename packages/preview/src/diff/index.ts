export { diffFleet, type FleetDiff } from './fleet.ts';
export { resolveSide } from './sides.ts';
export { temporaryFolder } from './temporary-folder.ts';
