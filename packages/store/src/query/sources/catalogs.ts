import type { Filter } from '@bunraku/query';
import { sql } from 'kysely';
import { RESOURCE_ID } from '../../catalogs/parts.ts';
import type { Dialect, Fragment } from '../dialects/dialect.ts';
import { childrenOf, columns, conjunctsOf, originOf, pins, rowOf, sameNames, type SourceFor } from './source.ts';

const DECLARED = sameNames('d', 'type', 'title', 'exported', 'tags', 'file', 'line');
const RESOURCE = { ...originOf('c'), ...DECLARED, ...columns('r', { resource: 'hash', parameters: 'parameters' }) };

/** A left join that nothing reads is not made. */
const PARAMETERS = sql`left join resources r on r.id = ${RESOURCE_ID}`;

const resourcesOfParts = ({ join }: Dialect): Fragment => sql`${join} part_declarations pd on pd.part_id = cp.part_id
  left join declarations d on d.id = pd.declaration_id ${PARAMETERS}`;

const isOnDeclaration = (filter: Filter): boolean =>
  'filters' in filter ? filter.filters.every(isOnDeclaration) : 'field' in filter && filter.field.name in DECLARED;

/** Declarations are far fewer than the resources of all nodes, so a search starts there if it can. */
export const resources: SourceFor<'resources'> = ({ dialect }, { filter }) => {
  const { join } = dialect;
  const from =
    !pins(filter, 'certname') && conjunctsOf(filter).some(isOnDeclaration)
      ? sql`declarations d ${join} part_declarations pd on pd.declaration_id = d.id
        ${join} content_parts cp on cp.part_id = pd.part_id ${join} catalogs c on c.content_id = cp.content_id
        ${PARAMETERS}`
      : sql`catalogs c ${join} content_parts cp on cp.content_id = c.content_id ${resourcesOfParts(dialect)}`;
  return { from, fields: RESOURCE };
};

const EDGE = {
  certname: sql`c.node`,
  relationship: sql`e.relationship`,
  ...columns('ds', { source_type: 'type', source_title: 'title' }),
  ...columns('dt', { target_type: 'type', target_title: 'title' }),
};

const edgesOfParts = ({ join }: Dialect): Fragment => sql`${join} edges e on e.part_id = cp.part_id
  left join declarations ds on ds.id = e.source_id left join declarations dt on dt.id = e.target_id`;

export const edges: SourceFor<'edges'> = ({ dialect }) => ({
  from: sql`catalogs c ${dialect.join} content_parts cp on cp.content_id = c.content_id ${edgesOfParts(dialect)}`,
  fields: EDGE,
});

export const catalogs: SourceFor<'catalogs'> = ({ dialect }) => {
  const resource = rowOf(dialect, RESOURCE, {
    resource: 'text',
    type: 'text',
    title: 'text',
    tags: 'list',
    exported: 'boolean',
    file: 'text',
    line: 'number',
    parameters: 'document',
  });
  const edge = rowOf(dialect, EDGE, {
    source_type: 'text',
    source_title: 'text',
    target_type: 'text',
    target_title: 'text',
    relationship: 'text',
  });
  const resourceRows = sql`content_parts cp ${resourcesOfParts(dialect)} where cp.content_id = c.content_id`;
  const edgeRows = sql`content_parts cp ${edgesOfParts(dialect)} where cp.content_id = c.content_id`;
  const fields = {
    ...originOf('c'),
    ...sameNames('c', 'version', 'transaction_uuid', 'catalog_uuid', 'code_id', 'job_id'),
    hash: sql`k.hash`,
    resources: childrenOf(dialect, resource, resourceRows, sql`'catalogs/' || c.node || '/resources'`),
    edges: childrenOf(dialect, edge, edgeRows, sql`'catalogs/' || c.node || '/edges'`),
  };
  return { from: sql`catalogs c left join contents k on k.id = c.content_id`, fields };
};
