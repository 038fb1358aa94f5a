import { flatten, identityOf, limitExceeded, problem, stringify, type Value } from '@bunraku/values';
import { LIMITS } from '../limits.ts';
import type { ResourceKind } from '../loader/resource-kind.ts';
import { ChangeLog } from './change-log.ts';
import { classTitle } from './references.ts';
import { NO_SETTINGS, type Resource, type Setting } from './resource.ts';

interface TypeTable {
  readonly kind: ResourceKind;
  /** By title, alias and namevar. */
  readonly byName: Map<string, Resource>;
}

function parseTitle({ schema, type }: ResourceKind, title: string): ReadonlyMap<string, string> | undefined {
  if (!schema) return undefined;
  const parsed = schema.parseTitle(title);
  if (parsed) return parsed;
  throw problem('bad-title', `No set of title patterns of ${type} matched the title "${title}"`);
}

/** What tells the thing that a resource manages from all others of its type: its namevars' values. */
function identity(
  kind: ResourceKind,
  title: string,
  parsed: ReadonlyMap<string, string> | undefined,
  settings: ReadonlyMap<string, Setting>,
): string | undefined {
  const valueOf = (name: string): Value => settings.get(name)?.value ?? parsed?.get(name) ?? null;
  const namevars = kind.schema?.namevars;
  if (!namevars || namevars.length === 1) {
    const value = valueOf(kind.namevar) ?? valueOf('name') ?? title;
    if (typeof value === 'string') return value;
    const parts = flatten(value);
    return parts.length === 1 && typeof parts[0] === 'string' ? parts[0] : `\0${identityOf(parts)}`;
  }
  const values = namevars.map((name) => valueOf(name) ?? (name === 'name' ? title : null));
  return values.some((value) => value !== null) ? `\0${identityOf(values)}` : undefined;
}

const declaredAt = (resource: Resource): { label: string; at: Resource['span'] } => ({
  label: resource.span ? 'first declared' : 'first included',
  at: resource.span ?? resource.includedAt,
});

/** Every resource of a compile, in order and by name. */
export class ResourceTable {
  readonly all: Resource[] = [];

  private readonly tables = new Map<string, TypeTable>();
  /** Only for the types that something collects. */
  private readonly logs = new Map<string, ChangeLog>();

  add(resource: Resource): void {
    const { kind, title, settings } = resource;
    let table = this.tables.get(kind.type);
    if (!table) this.tables.set(kind.type, (table = { kind, byName: new Map() }));
    const earlier = table.byName.get(title);
    if (earlier) {
      const source = earlier.exporter === undefined ? '' : `, as an export of ${earlier.exporter}`;
      throw problem(
        'duplicate-resource',
        `Duplicate declaration: ${resource.toString()} is already declared${source}; cannot redeclare`,
        {
          at: resource.span,
          related: [declaredAt(earlier)],
        },
      );
    }
    if (this.all.length >= LIMITS.resources) throw limitExceeded('The number of resources', LIMITS.resources);
    table.byName.set(title, resource);
    resource.index = this.all.push(resource) - 1;

    const aliases = settings.get('alias')?.value ?? null;
    if (aliases !== null)
      for (const name of flatten(aliases)) if (name !== null) alias(table, resource, stringify(name));
    resource.titleParts = parseTitle(kind, title);
    const key = identity(kind, title, resource.titleParts, settings);
    if (key !== undefined && key !== title && kind.schema?.isomorphic !== false) alias(table, resource, key);
    this.logs.get(kind.type)?.note(resource);
  }

  /** `type` is capitalized. */
  find(type: string, title: string): Resource | undefined {
    const table = this.tables.get(type);
    if (!table) return undefined;
    if (type === 'Class') return table.byName.get(classTitle(title));
    const found = table.byName.get(title);
    if (found || !table.kind.schema) return found;
    const key = identity(table.kind, title, parseTitle(table.kind, title), NO_SETTINGS);
    return key === undefined ? undefined : table.byName.get(key);
  }

  titles(type: string): string[] {
    return this.all.filter((resource) => resource.type === type).map(({ title }) => title);
  }

  logOf(type: string): ChangeLog {
    let log = this.logs.get(type);
    if (!log) {
      this.logs.set(type, (log = new ChangeLog()));
      const resources = new Set(this.tables.get(type)?.byName.values());
      for (const resource of resources) if (resource.scope) log.note(resource);
    }
    return log;
  }

  /** Has collectors look at a resource again. */
  noteChange(resource: Resource): void {
    if (resource.scope) this.logs.get(resource.type)?.note(resource);
  }

  /** The same for all, when a container's tags change after its members were declared. */
  noteRetagging(): void {
    for (const log of this.logs.values()) log.noteAll();
  }
}

function alias({ byName }: TypeTable, resource: Resource, key: string): void {
  const earlier = byName.get(key);
  if (earlier && earlier !== resource) {
    const shared = key.startsWith('\0') ? 'the same namevars' : `the name '${key}'`;
    throw problem(
      'duplicate-resource',
      `Cannot alias ${resource.toString()}: ${earlier.toString()} is already declared with ${shared}`,
      {
        at: resource.span,
        related: [declaredAt(earlier)],
      },
    );
  }
  byName.set(key, resource);
}
