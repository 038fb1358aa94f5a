import type { Value } from '@bunraku/values';
import type { Attributes, Change } from './provider.ts';

/** Attributes written in our own source; the undefined ones are left out. */
export const attributesOf = (fields: Readonly<Record<string, Value | undefined>>): Attributes =>
  new Map(Object.entries(fields).filter((entry): entry is [string, Value] => entry[1] !== undefined));

export const creation = (apply?: Change['apply']): Change => ({
  property: 'ensure',
  before: 'absent',
  after: 'present',
  apply,
});

export const removal = (apply?: Change['apply']): Change => ({
  property: 'ensure',
  before: 'present',
  after: 'absent',
  apply,
});
