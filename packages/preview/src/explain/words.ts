/** How an explanation is worded, on a terminal and on a page. */
import type { ChainStep, Neighbour, Parameter } from './explanation.ts';

export const ORIGINS: Readonly<Record<Parameter['origin'], string>> = {
  manifest: 'manifest',
  'parameter-default': 'default',
  'resource-default': 'resource default',
  override: 'override',
  hiera: 'Hiera',
  classifier: 'classifier',
  container: 'container',
  export: 'exporter',
};

export const CAUSES: Readonly<Record<ChainStep['cause'], string>> = {
  declared: 'declared',
  included: 'included',
  classifier: 'listed by the classifier',
  node: 'matched',
  collected: 'collected',
  'built-in': 'part of every catalog',
};

export const REALIZERS = { realize: 'realize()', collector: '<| |>', 'export-collector': '<<| |>>' } as const;

export function reasonOf({ resource, reason, kind, owner }: Neighbour): string {
  if (reason === 'arrow') return kind === 'notify' ? 'by ~>' : 'by ->';
  return `by ${owner === resource ? 'its ' : ''}${reason === 'automatic' ? 'auto' : ''}${kind}`;
}
