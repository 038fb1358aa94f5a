export { diffFleet, type DiffRequest, type FleetDiff } from './fleet.ts';
export { moduleDigest } from './module-sources.ts';
export { resolveSides, withModules } from './sides.ts';
export { temporaryFolder } from '../trial/temporary-folder.ts';
