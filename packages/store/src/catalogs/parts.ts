/** A catalog cut into runs of declarations, which nodes of one role have in common whatever their parameters. */
import { sql as raw } from 'kysely';
import { insertAll, type Session } from '../database/database.ts';
import { contentDigest, shareRows } from '../database/shared-rows.ts';
import { isDeclaredBySource, RELATIONSHIPS } from './edges.ts';

/** Longer parts make fewer rows for each catalog, and more for each declaration that is a node's own. */
const USUAL_PART_LENGTH = 16;
const MAX_PART_LENGTH = 128;

export interface Part {
  /** The place in the catalog of its first declaration. */
  readonly start: number;
  readonly declarations: number[];
  /** As in a packed catalog, but between declarations. */
  readonly edges: number[];
}

/** The ID of the resource that a row `cp` of `content_parts` has for the row `pd` of `part_declarations`. */
export const RESOURCE_ID = raw<number>`cast(substr(cp.resources, pd.place * (cp.digits + 1) + 1, cp.digits) as bigint)`;

/** A part ends at certain declarations, wherever they stand, so that one more resource changes only one part. */
export function partsOf(declarations: readonly number[], edges: Uint32Array): Part[] {
  const parts: Part[] = [];
  let open: Part | undefined;
  const partAt = declarations.map((id, start) => {
    if (!open) parts.push((open = { start, declarations: [], edges: [] }));
    const part = open;
    if (part.declarations.push(id) === MAX_PART_LENGTH || id % USUAL_PART_LENGTH === 0) open = undefined;
    return part;
  });
  for (let at = 0; at < edges.length; at += 3) {
    const [source, target, relationship] = [edges[at]!, edges[at + 1]!, edges[at + 2]!];
    const part = partAt[isDeclaredBySource(RELATIONSHIPS[relationship]!) ? source : target]!;
    part.edges.push(declarations[source]!, declarations[target]!, relationship);
  }
  return parts;
}

export const digestOfPart = ({ declarations, edges }: Part): string =>
  contentDigest(new Uint8Array(new Float64Array([declarations.length].concat(declarations, edges)).buffer));

/** Gives their IDs. */
export async function shareParts(
  session: Session,
  parts: readonly Part[],
  digests: readonly string[],
): Promise<number[]> {
  const rows = await shareRows(session, 'parts', digests, (places) => places.map(() => ({})));
  const added = rows.flatMap(({ id, isNew }, index) => (isNew ? [{ part_id: id, ...parts[index]! }] : []));
  const members = added.flatMap(({ part_id, declarations }) =>
    declarations.map((declaration_id, place) => ({ part_id, declaration_id, place })),
  );
  const edges = added.flatMap(({ part_id, edges: own }) =>
    Array.from({ length: own.length / 3 }, (_, index) => ({
      part_id,
      source_id: own[3 * index]!,
      target_id: own[3 * index + 1]!,
      relationship: RELATIONSHIPS[own[3 * index + 2]!]!,
    })),
  );
  await insertAll(session, 'part_declarations', members);
  // A manifest may give one relationship twice.
  await insertAll(session, 'edges', edges, 'on conflict do nothing');
  return rows.map((row) => row.id);
}

/** The columns of `content_parts` that `RESOURCE_ID` reads. */
export function resourceColumns(ids: readonly number[]): { digits: number; resources: string } {
  const digits = String(Math.max(...ids)).length;
  return { digits, resources: ids.map((id) => String(id).padStart(digits, '0')).join() };
}
