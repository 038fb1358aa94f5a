import { Sensitive, type Value } from '@bunraku/values';
import type { CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';
import { allTextsOf, holdsSensitive, leavesOf } from '../secrets/parts.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { assemblersOf } from './fragments.ts';
import { isOff, isOn } from './switches.ts';

/** A shorter value that is only marked would turn up by chance in unrelated text. */
const MIN_TRACED_LENGTH = 6;

const isText = (value: Value | undefined): value is string => typeof value === 'string' && value !== '';

/** Settings in INI files have marks of their own. */
const isWhollySecret = (resource: CatalogResource, name: string): boolean =>
  resource.sensitiveParameters.includes(name) ||
  (name === 'password' && resource.type === 'User') ||
  (name === 'value' && (isOn(resource, 'secret') || isOff(resource, 'show_diff')));

interface Marks {
  /** Classes and defined types often hand a secret on as plain text before it is marked. */
  readonly handedOn: Set<Value | undefined>;
  /** Code unwraps these into commands and files, which it then may not mark. */
  readonly texts: SecretTexts;
}

/** Which parameters of a catalog may not be printed. */
export class SecretParameters {
  /** Found when a change is first to be shown. */
  private marks: Marks | undefined = undefined;

  constructor(
    private readonly resources: readonly CatalogResource[],
    private readonly index: ResourceIndex,
    /** What the compile knew to be secret. */
    private readonly known: SecretTexts,
  ) {}

  has(resource: CatalogResource, name: string): boolean {
    const value = resource.parameters.get(name);
    const { handedOn, texts } = (this.marks ??= this.findMarks());
    if (this.isMarked(resource, name, value) || (this.index.isContainer(resource) && handedOn.has(value))) return true;
    return texts.showIn(value) || this.known.showIn(value);
  }

  private findMarks(): Marks {
    const marks: Marks = { handedOn: new Set(), texts: new SecretTexts() };
    for (const resource of this.resources) {
      resource.parameters.forEach((value, name) => {
        if (!this.isMarked(resource, name, value)) return;
        const parts = isWhollySecret(resource, name)
          ? value
          : leavesOf(value).filter((part) => part instanceof Sensitive);
        for (const text of allTextsOf(parts)) if (text.length >= MIN_TRACED_LENGTH) marks.texts.add(text);
        if (isText(value)) marks.handedOn.add(value);
      });
    }
    return marks;
  }

  private isMarked(resource: CatalogResource, name: string, value: Value | undefined): boolean {
    if (isWhollySecret(resource, name) || holdsSensitive(value)) return true;
    if (name !== 'content') return false;
    return [resource, ...(assemblersOf(resource, this.index) ?? [])].some((file) => isOff(file, 'show_diff'));
  }
}
