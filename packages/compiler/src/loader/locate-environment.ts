import { FileCache, type Host } from '@bunraku/host';
import type { CompilerSettings } from '../settings.ts';
import { findLayout, type EnvironmentLayout } from './environment-layout.ts';

/** Where an environment's code is, for tools that do not compile it. Undefined when there is no such environment. */
export const environmentLayout = (
  name: string,
  settings: CompilerSettings,
  host: Host,
): EnvironmentLayout | undefined => findLayout(name, settings, new FileCache(host));

export { environmentNames, findLayout, MODULE_NAME, unknownEnvironment } from './environment-layout.ts';
export type { CompilerSettings, EnvironmentLayout };
