import { METAPARAMETERS } from '@bunraku/catalog';
import {
  ClassType,
  flatten,
  problem,
  remembering,
  ResourceType,
  stringify,
  type Span,
  type Value,
} from '@bunraku/values';
import type { ResourceView } from '../call.ts';
import type { Definition } from '../loader/definition.ts';
import { tagsOfName, type ResourceKind } from '../loader/resource-kind.ts';
import type { Scope } from './scope.ts';

export type Origin =
  | 'manifest'
  | 'parameter-default'
  | 'resource-default'
  | 'override'
  | 'hiera'
  | 'classifier'
  | 'container'
  | 'export';

/** A parameter's value and where it came from. Resources that were declared together share theirs. */
export interface Setting {
  /** Changed only by an arrow, to add a relationship, and by Ruby that changes it in place. */
  value: Value;
  readonly origin: Origin;
  readonly span: Span | undefined;
  /** Whose code set it, if not that of the resource's own author. */
  readonly author: Definition | undefined;
  /** Written with `+>`. */
  readonly appends: boolean;
}

export const NO_SETTINGS: ReadonlyMap<string, Setting> = new Map();

export const settingOf = (value: Value, origin: Origin, span?: Span): Setting => ({
  value,
  origin,
  span,
  author: undefined,
  appends: false,
});

const VALID_TAG = /^[\p{Alphabetic}\p{Nd}_][\p{Alphabetic}\p{Nd}_:.-]*$/u;

/** None when the text is not a valid tag. */
const tagsOf = remembering((text): readonly string[] => (VALID_TAG.test(text) ? tagsOfName(text.toLowerCase()) : []));

/** Most titles are one tag as they stand, or plainly none. They are too many and too varied to be worth remembering. */
function tagsOfTitle(title: string): readonly string[] {
  if (/^[a-z\d_][a-z\d_.-]*$/.test(title)) return [title];
  return /[ /]/.test(title) ? [] : tagsOf(title);
}

const NO_CONTAINERS: readonly Resource[] = [];

/** A resource while it is being compiled. */
export class Resource implements ResourceView {
  readonly type: string;
  /** Its place in the catalog's order. */
  index = -1;
  /** Where it is declared; a class that is only included has no such place, but has `includedAt`. */
  span: Span | undefined = undefined;
  includedAt: Span | undefined = undefined;
  virtual = false;
  exported = false;
  /** The collector or call of `realize` that made it real. */
  realizedAt: Span | undefined = undefined;
  /** The other node that it was collected from. */
  exporter: string | undefined = undefined;
  /** Whether its definition has begun to run. */
  evaluated = false;
  /** Whether its parameters have passed their definition's checks as they stand now. */
  checked = false;
  /** The resources that contain it, and those that it contains. */
  containers: readonly Resource[] = NO_CONTAINERS;
  contents: Resource[] | undefined = undefined;
  /** For a class, the call of `contain` that put it in each container. */
  containedAt: Map<Resource, Span> | undefined = undefined;

  /** The attributes that its title stands for; the table of resources fills this in. */
  titleParts: ReadonlyMap<string, string> | undefined = undefined;

  private readonly ownTags: string[];
  private tagSource: Resource | undefined = undefined;
  private tagsInherited = 0;
  private text: string | undefined = undefined;

  constructor(
    readonly kind: ResourceKind,
    readonly title: string,
    /** Where it was declared; undefined for the few that exist before any code runs. */
    readonly scope: Scope | undefined,
    readonly settings: Map<string, Setting>,
    /** The code that it runs, for a class, node or defined resource. */
    readonly definition: Definition | undefined,
    /** `create_resources` takes any key as a title. One that is no string keeps its type in `$title`, and is no tag. */
    readonly givenTitle: Value = title,
  ) {
    this.type = kind.type;
    this.ownTags = kind.tags.slice();
    if (givenTitle === title && (scope || title !== 'main')) this.mergeTags(tagsOfTitle(title));
  }

  /** Whose code may override it. */
  get author(): Definition | undefined {
    return this.span ? this.scope?.definition : (this.definition ?? this.scope?.definition);
  }

  get reference(): ResourceType | ClassType {
    return this.type === 'Class' ? new ClassType(this.title.toLowerCase()) : new ResourceType(this.type, this.title);
  }

  toString(): string {
    return (this.text ??= `${this.type}[${this.title}]`);
  }

  accepts(name: string): boolean {
    const declared = this.kind.schema?.attributes ?? this.definition?.parameterNames;
    return declared?.has(name) === true || name === 'name' || METAPARAMETERS.has(name);
  }

  set(name: string, setting: Setting): void {
    if (name === 'tag') this.addTags(setting.value, setting.span);
    this.settings.set(name, setting);
  }

  contain(inner: Resource, at?: Span): void {
    if (inner.containers.includes(this)) return;
    if (at) (inner.containedAt ??= new Map()).set(this, at);
    inner.containers = inner.containers.length === 0 ? [this] : [...inner.containers, this];
    if (this.contents) this.contents.push(inner);
    else this.contents = [inner];
  }

  tags(): string[] {
    return this.ownTags;
  }

  addTag(tag: string): void {
    this.addTags(tag);
    this.scope?.compilation.resourceTable.noteChange(this);
  }

  addTags(tags: Value, at?: Span): void {
    for (const item of flatten(tags)) {
      if (item === null) continue;
      const text = stringify(item);
      const added = tagsOf(text);
      if (added.length === 0) throw problem('invalid-tag', `Invalid tag '${text.toLowerCase()}'`, { at });
      this.mergeTags(added);
    }
  }

  /** Tags only ever grow, so taking them from the same resource again starts where the last time ended. */
  inheritTags(source: Resource): void {
    this.mergeTags(source.ownTags, source === this.tagSource ? this.tagsInherited : 0);
    this.tagSource = source;
    this.tagsInherited = source.ownTags.length;
  }

  /** `tags` holds no duplicates, so each need be compared only with those that were here before. */
  private mergeTags(tags: readonly string[], from = 0): void {
    const own = this.ownTags;
    const known = own.length;
    for (let index = from; index < tags.length; index++) {
      const tag = tags[index]!;
      let at = 0;
      while (at < known && own[at] !== tag) at++;
      if (at === known) own.push(tag);
    }
  }

  /** Tags flow down from whatever declared it, also those that arrive later. */
  isTagged(tag: string): boolean {
    return this.ownTags.includes(tag) || (this.scope?.resource.isTagged(tag) ?? false);
  }

  parameter(name: string): Value | undefined {
    return (this.settings.get(name) ?? (name === 'name' ? this.settings.get(this.kind.namevar) : undefined))?.value;
  }

  parameters(): Map<string, Value> {
    return new Map(Array.from(this.settings, ([name, { value }]) => [name, value]));
  }

  setParameter(name: string, value: Value): void {
    this.set(name, settingOf(value, 'manifest'));
    this.checked = false;
    this.scope?.compilation.resourceTable.noteChange(this);
  }
}
