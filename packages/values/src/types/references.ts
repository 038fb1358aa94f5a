/** The types of classes and resources. A reference such as `File['/a']` is one of them. */
import { problem } from '../diagnostics/diagnostic.ts';
import { capitalizeSegments } from '../text/characters.ts';
import type { Value } from '../value.ts';
import { DataType } from './data-type.ts';
import { countedParameters, stringParameter } from './parameters.ts';

const LOWER_CASE_A = 0x61;

export class CatalogEntryType extends DataType {
  get name(): string {
    return 'CatalogEntry';
  }

  /** No value is a resource: a reference is a type, and so an instance of `Type[CatalogEntry]`. */
  isInstance(): boolean {
    return false;
  }

  accepts(other: DataType): boolean {
    return other instanceof CatalogEntryType;
  }
}

export class ClassType extends CatalogEntryType {
  constructor(readonly className?: string) {
    super();
  }

  override get name(): string {
    return 'Class';
  }

  override accepts(other: DataType): boolean {
    return other instanceof ClassType && (this.className === undefined || this.className === other.className);
  }

  override get parameters(): readonly Value[] {
    return this.className === undefined ? [] : [this.className];
  }

  override parameterize(args: readonly Value[]): DataType {
    const given = stringParameter(this, countedParameters(this, args, 1)[0]!);
    const className = given.toLowerCase().replace(/^::/, '');
    if (/^[a-z]\w*(?:::[a-z]\w*)*$/.test(className)) return new ClassType(className);
    throw problem('invalid-type-parameter', `'${given}' is not a valid class name`);
  }

  override print(): string {
    return this.className === undefined ? 'Class' : `Class[${this.className}]`;
  }
}

export class ResourceType extends CatalogEntryType {
  /** `resourceType` may be in any case. */
  constructor(
    readonly resourceType?: string,
    readonly title?: string,
  ) {
    super();
  }

  override get name(): string {
    const { resourceType = 'Resource' } = this;
    return resourceType.charCodeAt(0) < LOWER_CASE_A ? resourceType : capitalizeSegments(resourceType);
  }

  override accepts(other: DataType): boolean {
    if (!(other instanceof ResourceType)) return false;
    if (this.resourceType === undefined) return true;
    const sameType = this.resourceType.toLowerCase() === other.resourceType?.toLowerCase();
    return sameType && (this.title === undefined || this.title === other.title);
  }

  override get parameters(): readonly Value[] {
    return this.title === undefined ? [] : [this.title];
  }

  override get identity(): string {
    return `Resource${JSON.stringify([this.resourceType?.toLowerCase(), this.title])}`;
  }

  /** Makes one reference. The evaluator spreads a list of titles, and looks up `File['/a']['mode']`. */
  override parameterize(args: readonly Value[]): DataType {
    if (this.resourceType !== undefined) {
      return new ResourceType(this.resourceType, stringParameter(this, countedParameters(this, args, 1)[0]!));
    }
    const [type = null, title] = countedParameters(this, args, 1, 2);
    const name = type instanceof ResourceType ? type.name : stringParameter(this, type);
    if (!/^(?:::)?[a-z]\w*(?:::[a-z]\w*)*$/i.test(name)) {
      throw problem('invalid-type-parameter', `'${name}' is not a valid name for a resource type`);
    }
    return new ResourceType(capitalizeSegments(name), title === undefined ? undefined : stringParameter(this, title));
  }
}
