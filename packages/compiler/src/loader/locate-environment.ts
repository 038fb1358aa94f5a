import type { CompilerSettings } from '../settings.ts';
import { findLayout, type EnvironmentLayout } from './environment-layout.ts';
import { FileCache } from './file-cache.ts';

/** Where an environment's code is, for tools that do not compile it. Undefined when there is no such environment. */
export const environmentLayout = (name: string, settings: CompilerSettings): EnvironmentLayout | undefined =>
  findLayout(name, settings, new FileCache());

export { environmentNames, findLayout, MODULE_NAME, unknownEnvironment } from './environment-layout.ts';
export { FileCache, type CompilerSettings, type EnvironmentLayout };
