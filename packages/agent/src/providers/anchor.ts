import { IN_SYNC, type Provider } from './provider.ts';

/** Being refreshed is an event in turn, which is how an anchor passes one on. */
export const anchorProvider = (): Provider<undefined> => ({
  validate: () => undefined,
  plan: () => IN_SYNC,
  refresh: { run: () => undefined },
});
