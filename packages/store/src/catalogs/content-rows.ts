import { sql as raw } from 'kysely';
import { insertAll, type Pair, type Session } from '../database/database.ts';
import { contentDigest, publicHash, shareRows } from '../database/shared-rows.ts';
import { declarerOf, type Edge } from './edges.ts';
import { resourcesOf, type PackedContent } from './pack.ts';
import { splitResource, type SplitResource } from './resource-json.ts';

/** Longer parts make fewer rows for each catalog, and more for each declaration that is a node's own. */
const USUAL_PART_LENGTH = 16;

interface Part {
  readonly declarations: number[];
  /** Between declarations. */
  readonly edges: Edge[];
}

/** Only the resources that the store lacks are parsed. */
function shareResources(
  session: Session,
  content: PackedContent,
): Promise<{ id: number; declaration_id: number; hash: string }[]> {
  const resources = resourcesOf(content);
  async function make(places: number[]): Promise<(SplitResource['columns'] & { declaration_id: number })[]> {
    const fresh = places.map((place) => splitResource(resources[place]!.toString()));
    const digests = fresh.map((resource) => resource.declarationDigest);
    const declared = await shareRows(session, 'declarations', digests, (at) => at.map((i) => fresh[i]!.declaration));
    return fresh.map(({ columns }, index) => ({ ...columns, declaration_id: declared[index]!.id }));
  }
  return shareRows(session, 'resources', resources.map(contentDigest), make, ['declaration_id', 'hash']);
}

/** A part ends at certain declarations, wherever they stand, so that one more resource changes only one part. */
function partsOf(declarations: readonly number[], edges: readonly Edge[]): Part[] {
  const parts: Part[] = [];
  let open: Part | undefined;
  const partAt = declarations.map((id) => {
    if (!open) parts.push((open = { declarations: [], edges: [] }));
    const part = open;
    part.declarations.push(id);
    if (id % USUAL_PART_LENGTH === 0) open = undefined;
    return part;
  });
  for (const edge of edges)
    partAt[declarerOf(edge)]!.edges.push([declarations[edge[0]]!, declarations[edge[1]]!, edge[2]]);
  return parts;
}

async function insertPairs(
  { sql, lists }: Session,
  table: 'content_parts' | 'part_declarations',
  pairs: readonly Pair[],
): Promise<void> {
  if (pairs.length > 0)
    await raw`insert into ${raw.table(table)} select key, value from ${lists.pairs(pairs)}`.execute(sql);
}

/** The first `applied` have a position. It travels in one number with the resource's ID. */
async function insertMembers(
  { sql, lists }: Session,
  content: number,
  resources: readonly { id: number; declaration_id: number }[],
  applied: number,
): Promise<void> {
  const members = resources.map(({ id, declaration_id }, place): Pair => [
    declaration_id,
    id * (applied + 1) + Math.min(place, applied),
  ]);
  // In the order of their key, which fills pages to the brim.
  members.sort((first, second) => first[0] - second[0]);
  const [owner, none] = [content, applied].map((number) => raw`cast(${number} as bigint)`);
  await raw`insert into content_resources (content_id, declaration_id, resource_id, position)
    select ${owner}, key, value / (${none} + 1), nullif(value % (${none} + 1), ${none}) from ${lists.pairs(members)}`.execute(
    sql,
  );
}

async function shareParts(session: Session, parts: readonly Part[], digests: readonly string[]): Promise<number[]> {
  const rows = await shareRows(session, 'parts', digests, (places) => places.map(() => ({})));
  const added = rows.flatMap(({ id, isNew }, index) => (isNew ? [{ part_id: id, ...parts[index]! }] : []));
  const members = added.flatMap(({ part_id, declarations }) => declarations.map((id): Pair => [part_id, id]));
  const edges = added.flatMap(({ part_id, edges: own }) =>
    own.map(([source_id, target_id, relationship]) => ({ part_id, source_id, target_id, relationship })),
  );
  await insertPairs(session, 'part_declarations', members);
  // A manifest may give one relationship twice.
  await insertAll(session, 'edges', edges, 'on conflict do nothing');
  return rows.map((row) => row.id);
}

/** The ID of a catalog's content, which is written unless some node already has the same. */
export async function shareContent(session: Session, content: PackedContent, digest: string): Promise<number> {
  let resources: Awaited<ReturnType<typeof shareResources>> = [];
  let partIds: number[] = [];
  const [row] = await shareRows(session, 'contents', [digest], async () => {
    resources = await shareResources(session, content);
    const parts = partsOf(
      resources.map((resource) => resource.declaration_id),
      JSON.parse(content.edges) as Edge[],
    );
    const digests = parts.map((part) => contentDigest(JSON.stringify(part)));
    partIds = await shareParts(session, parts, digests);
    const hash = publicHash(digests.join() + resources.map((resource) => resource.hash).join());
    return [{ hash, tags: JSON.stringify(content.tags), classes: JSON.stringify(content.classes) }];
  });
  const { id: content_id, isNew } = row!;
  if (!isNew) return content_id;
  await insertMembers(session, content_id, resources, content.bounds.length / 2);
  await insertPairs(
    session,
    'content_parts',
    partIds.map((part) => [content_id, part]),
  );
  return content_id;
}
