import { Deferred, Hash, isArray, Sensitive, type Value } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';
import { assemblersOf } from './fragments.ts';
import { isOff, isOn } from './switches.ts';

/** A shorter secret would turn up by chance in unrelated text. */
const MIN_TRACED_LENGTH = 6;

/** A value and everything inside it. */
function partsOf(value: Value | undefined): (Value | undefined)[] {
  if (isArray(value)) return value.flatMap(partsOf);
  if (value instanceof Hash) return [...value].flatMap(partsOf);
  if (value instanceof Deferred) return partsOf(value.args);
  return value instanceof Sensitive ? [value, ...partsOf(value.value)] : [value];
}

const isText = (value: Value | undefined): value is string => typeof value === 'string' && value !== '';

/** The parts of a parameter that are marked as secret. Settings in INI files have marks of their own. */
function secretsIn(resource: CatalogResource, name: string): (Value | undefined)[] {
  const value = resource.parameters.get(name);
  const isWhole =
    resource.sensitiveParameters.includes(name) ||
    (name === 'password' && resource.type === 'User') ||
    (name === 'value' && (isOn(resource, 'secret') || isOff(resource, 'show_diff')));
  return isWhole ? [value] : partsOf(value).filter((part) => part instanceof Sensitive);
}

/** Which parameters of a catalog may not be printed. */
export class Secrets {
  /** Classes and defined types often hand a secret on as plain text before it is marked. */
  private readonly handedOn = new Set<Value | undefined>();
  /** Code unwraps these into commands and files, which it then may not mark. */
  private readonly traced: readonly string[];

  constructor(
    resources: readonly CatalogResource[],
    private readonly index: ResourceIndex,
  ) {
    const texts = new Set<string>();
    for (const resource of resources) {
      for (const [name, value] of resource.parameters) {
        for (const text of secretsIn(resource, name).flatMap(partsOf).filter(isText)) texts.add(text);
        if (isText(value) && this.isMarked(resource, name)) this.handedOn.add(value);
      }
    }
    this.traced = [...texts].filter(({ length }) => length >= MIN_TRACED_LENGTH);
  }

  has(resource: CatalogResource, name: string): boolean {
    const value = resource.parameters.get(name);
    if (this.isMarked(resource, name) || (this.index.isContainer(resource) && this.handedOn.has(value))) return true;
    return partsOf(value).some((part) => isText(part) && this.traced.some((secret) => part.includes(secret)));
  }

  private isMarked(resource: CatalogResource, name: string): boolean {
    if (secretsIn(resource, name).length > 0) return true;
    const files = name === 'content' ? [resource, ...(assemblersOf(resource, this.index) ?? [])] : [];
    return files.some((file) => isOff(file, 'show_diff'));
  }
}
