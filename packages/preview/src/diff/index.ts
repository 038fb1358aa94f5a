export { diffFleet, type FleetDiff } from './fleet.ts';
export { resolveSides, withModules } from './sides.ts';
