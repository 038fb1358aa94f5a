/** A catalog holds a switch as the manifest wrote it. */
import type { CatalogResource } from '@bunraku/catalog';

export const isOn = ({ parameters }: CatalogResource, name: string): boolean =>
  [true, 'true', 'yes'].includes(parameters.get(name) as string);

export const isOff = ({ parameters }: CatalogResource, name: string): boolean =>
  [false, 'false', 'no'].includes(parameters.get(name) as string);
