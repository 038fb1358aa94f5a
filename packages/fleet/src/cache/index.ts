export { ModuleCache, type CacheSettings, type CacheWatcher } from './module-cache.ts';
export type { LockedModule, Origin, Wanted, WantedModule } from './origins.ts';
