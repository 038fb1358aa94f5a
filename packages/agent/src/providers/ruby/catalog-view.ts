// The run's resources, as Ruby is shown them. `run_catalog.rb` is the other end.
import { referenceTo, type CatalogResource, type ResourceSchema } from '@bunraku/catalog';
import { Deferred, Hash, isArray, Sensitive, stringify, type Value } from '@bunraku/values';
import type { Attributes, ProviderContext, Resource } from '../provider.ts';
import { UNDOING } from './undo-record.ts';

/** What the transaction does itself, and Ruby must not do again. */
const NOT_FOR_RUBY = new Set(['audit', 'stage', UNDOING]);

export const attributesIn = (hash: Value | undefined): Attributes =>
  new Map(Array.from(hash as Hash, ([name, value]) => [stringify(name), value]));

export function holds(value: Value, kind: typeof Deferred | typeof Sensitive): boolean {
  if (value instanceof kind) return true;
  if (value instanceof Sensitive) return holds((value as Sensitive).value, kind);
  if (value instanceof Hash) return holds([...value.values()], kind);
  return isArray(value) && value.some((item) => holds(item, kind));
}

const describe = (declaration: CatalogResource, parameters: Iterable<[string, Value]>, more: object): Hash =>
  Hash.of({
    ref: referenceTo(declaration),
    title: declaration.title,
    parameters: new Hash([...parameters].filter(([name, value]) => !NOT_FOR_RUBY.has(name) && !holds(value, Deferred))),
    tags: declaration.tags,
    file: declaration.file ?? null,
    line: declaration.line ?? null,
    ...more,
  });

const describeContainer = (container: CatalogResource): Hash =>
  describe(container, container.parameters, { type: container.type, container: true, sensitive: [] });

export class CatalogView {
  /** The one being built. As in Puppet, its type sees only the resources before it. */
  declaring: Resource | undefined;
  readonly schemas = new Map<string, ResourceSchema>();
  /** Those that Ruby applies, and so has already. */
  readonly declared = new Set<Resource>();
  private readonly containers: ReadonlyMap<string, CatalogResource>;

  constructor(private readonly context: ProviderContext) {
    const containers = context.catalog.resources.filter(
      ({ type, kind }) => type === 'Class' || type === 'Stage' || kind === 'defined_type',
    );
    this.containers = new Map(containers.map((container) => [referenceTo(container).toLowerCase(), container]));
  }

  /** Ruby reads the title itself, since a pattern may turn its parts into other things than text. */
  declarationOf(resource: Resource): Hash {
    const { type, title, declaration, parameters, sensitive, containmentPath } = resource;
    const inTitle = this.schemas.get(type)?.parseTitle(title);
    const given = [...parameters].filter(
      ([name, value]) => declaration.parameters.has(name) || inTitle?.get(name) !== value,
    );
    const secrets = [...sensitive].filter((name) => parameters.has(name));
    return describe(declaration, given, { type, sensitive: secrets, path: containmentPath });
  }

  find(type: string, title: string): Value {
    const container = this.containers.get(`${type}[${title}]`.toLowerCase());
    if (container) return describeContainer(container);
    const found = this.context.resources.find(type.toLowerCase(), title);
    return found && found !== this.declaring ? this.mirrorOf(found) : null;
  }

  ofType(type: string): Hash[] {
    const others = this.context.resources.ofType(type).filter((it) => it !== this.declaring && !this.declared.has(it));
    return others.map((resource) => this.declarationOf(resource));
  }

  /** Resources are only ever added at the end, so Ruby says how many it has seen. */
  after(count: number): Hash[] {
    const all = this.context.resources.all();
    const position = this.declaring ? all.indexOf(this.declaring) : -1;
    const resources = all.slice(Math.max(count - this.containers.size, 0), position < 0 ? undefined : position);
    const containers = count === 0 ? [...this.containers.values()] : [];
    return [...containers.map(describeContainer), ...resources.map((resource) => this.mirrorOf(resource))];
  }

  private mirrorOf(resource: Resource): Hash {
    return this.declared.has(resource) ? Hash.of({ ref: resource.ref }) : this.declarationOf(resource);
  }
}
