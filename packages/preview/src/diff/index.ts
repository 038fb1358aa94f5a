export { diffFleet, type DiffRequest, type FleetDiff } from './fleet.ts';
export { resolveSides, withModules } from './sides.ts';
export { temporaryFolder } from '../trial/temporary-folder.ts';
