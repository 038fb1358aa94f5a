import { Sensitive, type Value } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';
import { allTextsOf, leavesOf } from '../secrets/parts.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { assemblersOf } from './fragments.ts';
import { isOff, isOn } from './switches.ts';

/** A shorter value that is only marked would turn up by chance in unrelated text. */
const MIN_TRACED_LENGTH = 6;

const isText = (value: Value | undefined): value is string => typeof value === 'string' && value !== '';

/** The parts of a parameter that are marked as secret. Settings in INI files have marks of their own. */
function secretsIn(resource: CatalogResource, name: string): (Value | undefined)[] {
  const value = resource.parameters.get(name);
  const isWhole =
    resource.sensitiveParameters.includes(name) ||
    (name === 'password' && resource.type === 'User') ||
    (name === 'value' && (isOn(resource, 'secret') || isOff(resource, 'show_diff')));
  return isWhole ? [value] : leavesOf(value).filter((part) => part instanceof Sensitive);
}

/** Which parameters of a catalog may not be printed. */
export class SecretParameters {
  /** Classes and defined types often hand a secret on as plain text before it is marked. */
  private readonly handedOn = new Set<Value | undefined>();
  /** Code unwraps these into commands and files, which it then may not mark. */
  private readonly marked = new SecretTexts();

  constructor(
    resources: readonly CatalogResource[],
    private readonly index: ResourceIndex,
    /** What the compile knew to be secret. */
    private readonly known: SecretTexts,
  ) {
    for (const resource of resources) {
      for (const [name, value] of resource.parameters) {
        for (const text of secretsIn(resource, name).flatMap(allTextsOf)) {
          if (text.length >= MIN_TRACED_LENGTH) this.marked.add(text);
        }
        if (isText(value) && this.isMarked(resource, name)) this.handedOn.add(value);
      }
    }
  }

  has(resource: CatalogResource, name: string): boolean {
    const value = resource.parameters.get(name);
    if (this.isMarked(resource, name) || (this.index.isContainer(resource) && this.handedOn.has(value))) return true;
    return this.marked.showIn(value) || this.known.showIn(value);
  }

  private isMarked(resource: CatalogResource, name: string): boolean {
    if (secretsIn(resource, name).length > 0) return true;
    const files = name === 'content' ? [resource, ...(assemblersOf(resource, this.index) ?? [])] : [];
    return files.some((file) => isOff(file, 'show_diff'));
  }
}
