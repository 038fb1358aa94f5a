import { flatten, identityOf, problem, type Value } from '@bunraku/values';
import { referenceTo, type CatalogResource } from '../catalog.ts';
import type { CatalogLookup, ResourceSchema } from '../resource-schema.ts';
import { canonicalPath } from '../schemas/file.ts';

/** Takes a lower-case type. */
export type SchemaSource = (type: string) => ResourceSchema | undefined;

interface TypeIndex {
  readonly schema: ResourceSchema | undefined;
  readonly resources: CatalogResource[];
  readonly byName: Map<string, CatalogResource>;
}

const canonicalName = (type: string, name: string): string =>
  type === 'class' ? name.toLowerCase().replace(/^::/, '') || 'main' : name;

/** What the namevars say, as one name. */
function identityFrom(schema: ResourceSchema, title: string, parameters?: ReadonlyMap<string, Value>): string {
  if (schema.name === 'file') {
    const path = parameters?.get('path') ?? parameters?.get('name') ?? title;
    return typeof path === 'string' ? canonicalPath(path) : identityOf(path);
  }
  const { namevars } = schema;
  const parsed = schema.parseTitle(title);
  const valueOf = (namevar: string): Value | undefined => parameters?.get(namevar) ?? parsed?.get(namevar);
  if (namevars.length !== 1) return identityOf(namevars.map((namevar) => valueOf(namevar) ?? null));
  const given = parameters?.get(namevars[0]!) ?? parameters?.get('name');
  if (given === undefined) return parsed?.get(namevars[0]!) ?? title;
  return typeof given === 'string' ? given : identityOf(given);
}

/** Finds resources by title, alias or namevar. */
export class ResourceIndex implements CatalogLookup {
  private readonly types = new Map<string, TypeIndex>();

  constructor(
    readonly schemaOf: SchemaSource,
    resources: readonly CatalogResource[] = [],
  ) {
    for (const resource of resources) this.add(resource);
  }

  /** Throws if another resource already answers to one of its names. */
  add(resource: CatalogResource): void {
    const type = resource.type.toLowerCase();
    let index = this.types.get(type);
    if (!index) {
      const schema = resource.kind === 'defined_type' ? undefined : this.schemaOf(type);
      this.types.set(type, (index = { schema, resources: [], byName: new Map() }));
    }
    this.claim(index, canonicalName(type, resource.title), resource);
    const { schema } = index;
    if (schema?.isomorphic) {
      // Packages of one name may come from different providers.
      const identity = identityFrom(schema, resource.title, resource.parameters);
      if (type !== 'package' || !index.byName.has(identity)) this.claim(index, identity, resource);
    }
    const aliases = resource.parameters.get('alias');
    if (aliases !== undefined) {
      for (const alias of flatten(aliases)) if (typeof alias === 'string') this.claim(index, alias, resource);
    }
    index.resources.push(resource);
  }

  /** Returns false, and adds nothing, if its title or namevars name a resource that is already here. */
  addUnlessKnown(resource: CatalogResource): boolean {
    const index = this.types.get(resource.type.toLowerCase());
    if (index?.byName.has(resource.title)) return false;
    if (
      index?.schema?.isomorphic &&
      index.byName.has(identityFrom(index.schema, resource.title, resource.parameters))
    ) {
      return false;
    }
    this.add(resource);
    return true;
  }

  find(type: string, name: string): CatalogResource | undefined {
    const index = this.types.get(type);
    if (!index) return undefined;
    const { byName, schema } = index;
    return byName.get(canonicalName(type, name)) ?? (schema && byName.get(identityFrom(schema, name)));
  }

  /** Takes text such as `File[/a]`. */
  findReference(reference: string): CatalogResource | undefined {
    const bracket = reference.indexOf('[');
    if (bracket < 1 || !reference.endsWith(']')) return undefined;
    const type = reference.slice(reference.startsWith('::') ? 2 : 0, bracket).toLowerCase();
    const name = reference.slice(bracket + 1, -1);
    return this.find(type, name) ?? (/^'.*'$/s.test(name) ? this.find(type, name.slice(1, -1)) : undefined);
  }

  ofType(type: string): readonly CatalogResource[] {
    return this.types.get(type)?.resources ?? [];
  }

  /** Stages, classes, nodes and instances of defined types hold other resources and do nothing themselves. */
  isContainer({ type, kind }: CatalogResource): boolean {
    if (kind === 'defined_type' || type === 'Class' || type === 'Stage' || type === 'Node') return true;
    return kind !== 'compilable_type' && !this.schemaOf(type.toLowerCase());
  }

  private claim({ byName }: TypeIndex, name: string, resource: CatalogResource): void {
    const holder = byName.get(name);
    if (!holder) byName.set(name, resource);
    else if (holder !== resource) {
      const message = `Cannot alias ${referenceTo(resource)} to '${name}': ${referenceTo(holder)} is already declared`;
      throw problem('duplicate-resource', message, {
        at: placeOfResource(resource),
        related: [{ label: 'first declared', at: placeOfResource(holder) }],
      });
    }
  }
}

export const placeOfResource = ({ file, line }: CatalogResource): { file?: string; line?: number } | undefined =>
  file === undefined && line === undefined ? undefined : { file, line };
