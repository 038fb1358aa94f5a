import { which } from '../system/command.ts';
import type { Readiness } from './capabilities.ts';

export const whyMissing = (command: string): string | undefined =>
  which(command) ? undefined : `the command ${command} is missing`;

/** For a provider that works through one program, which a package may bring earlier in the run. */
export const needsCommand = (command: string): Readiness<unknown> => ({ unsuitable: () => whyMissing(command) });
