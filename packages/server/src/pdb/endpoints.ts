/** What each path under `/pdb/query/v4` selects. */
import type { QueryRequest } from '@bunraku/store';

interface Endpoint {
  /** PuppetDB leaves out the rows of inactive nodes everywhere else. */
  readonly showInactive?: boolean;
  /** The fields that further segments give values to. */
  readonly narrowedBy?: readonly string[];
  /** The next segment names one row, by `field`. The rows under it have that as their `ownerField`. */
  readonly owner?: { noun: string; field: string; ownerField?: string; children: readonly string[] };
}

const ENDPOINTS: Readonly<Record<string, Endpoint>> = {
  nodes: { owner: { noun: 'node', field: 'certname', children: ['facts', 'resources'] } },
  factsets: { owner: { noun: 'factset', field: 'certname', children: ['facts'] } },
  catalogs: { showInactive: true, owner: { noun: 'catalog', field: 'certname', children: ['edges', 'resources'] } },
  reports: {
    showInactive: true,
    owner: { noun: 'report', field: 'hash', ownerField: 'report', children: ['events', 'logs', 'metrics'] },
  },
  environments: {
    owner: {
      noun: 'environment',
      field: 'name',
      ownerField: 'environment',
      children: ['facts', 'resources', 'reports', 'events'],
    },
  },
  producers: {
    owner: { noun: 'producer', field: 'name', ownerField: 'producer', children: ['factsets', 'catalogs', 'reports'] },
  },
  facts: { narrowedBy: ['name', 'value'] },
  resources: { narrowedBy: ['type', 'title'] },
  'package-inventory': { narrowedBy: ['certname'] },
  events: { showInactive: true },
  'event-counts': { showInactive: true },
  'aggregate-event-counts': { showInactive: true },
  inventory: {},
  'fact-names': {},
  'fact-paths': {},
  'fact-contents': {},
  edges: {},
  packages: {},
  'catalog-inputs': {},
  'catalog-input-contents': {},
};

/** One row, which a path names. */
export interface Named {
  readonly entity: string;
  readonly noun: string;
  readonly field: string;
  readonly name: string;
}

export type Target = { readonly owners: readonly Named[] } & (
  | ({ readonly kind: 'rows' } & Pick<QueryRequest, 'entity' | 'where' | 'showInactive'>)
  /** The row itself, or the `data` of one of its fields. */
  | { readonly kind: 'one'; readonly row: Named; readonly part?: string }
);

export function targetOf(
  [entity = '', ...segments]: readonly string[],
  where: Readonly<Record<string, string>> = {},
  owners: readonly Named[] = [],
): Target | undefined {
  if (!Object.hasOwn(ENDPOINTS, entity)) return undefined;
  const { showInactive, narrowedBy = [], owner } = ENDPOINTS[entity]!;
  const [name, child, ...rest] = segments;
  if (name === undefined || !owner) {
    if (name !== undefined && narrowedBy.length === 0) return undefined;
    // The last takes all that is left, since a title may hold slashes.
    const values = narrowedBy
      .slice(0, segments.length)
      .map((field, index) => [
        field,
        index === narrowedBy.length - 1 ? segments.slice(index).join('/') : segments[index],
      ]);
    return { kind: 'rows', entity, showInactive, where: { ...where, ...Object.fromEntries(values) }, owners };
  }
  const { noun, field, ownerField = field, children } = owner;
  const row = { entity, noun, field, name };
  if (child === undefined) return entity === 'reports' ? undefined : { kind: 'one', row, owners };
  if (!children.includes(child)) return undefined;
  if (child === 'logs' || child === 'metrics')
    return rest.length > 0 ? undefined : { kind: 'one', row, part: child, owners };
  const narrowed = { ...where, [ownerField]: name };
  // PuppetDB answers this path with the fact set, and not with its facts.
  if (entity === 'factsets')
    return { kind: 'rows', entity, showInactive: true, where: narrowed, owners: [...owners, row] };
  return targetOf([child, ...rest], narrowed, [...owners, row]);
}
