import { Deferred, Hash, isArray, Sensitive, type Value } from '@bunraku/values';
import type { CatalogResource } from '../catalog.ts';
import type { ResourceIndex } from '../graph/index.ts';
import { assemblersOf } from './fragments.ts';

function holdsSecret(value: Value | undefined): boolean {
  if (isArray(value)) return value.some(holdsSecret);
  if (value instanceof Hash) return [...value].some(holdsSecret);
  return value instanceof Sensitive || (value instanceof Deferred && value.args.some(holdsSecret));
}

const hidesDiffs = ({ parameters }: CatalogResource): boolean =>
  [false, 'false', 'no'].includes(parameters.get('show_diff') as string);

/** Which parameters of a catalog may not be printed. */
export class Secrets {
  /** Classes and defined types often hand a secret on as plain text before it is marked. */
  private readonly texts = new Set<Value | undefined>();

  constructor(
    resources: readonly CatalogResource[],
    private readonly index: ResourceIndex,
  ) {
    for (const resource of resources) {
      for (const [name, value] of resource.parameters) {
        if (typeof value === 'string' && value !== '' && this.isMarked(resource, name)) this.texts.add(value);
      }
    }
  }

  has(resource: CatalogResource, name: string): boolean {
    const isHandedOn = this.index.isContainer(resource) && this.texts.has(resource.parameters.get(name));
    return isHandedOn || this.isMarked(resource, name);
  }

  private isMarked(resource: CatalogResource, name: string): boolean {
    if (resource.sensitiveParameters.includes(name) || holdsSecret(resource.parameters.get(name))) return true;
    if (name === 'content') return [resource, ...(assemblersOf(resource, this.index) ?? [])].some(hidesDiffs);
    return resource.type === 'User' && name === 'password';
  }
}
