export { diffFleet, type FleetDiff } from './fleet.ts';
export { resolveSides } from './sides.ts';
