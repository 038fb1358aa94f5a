import { insertAll, type Session } from '../database/database.ts';
import { contentDigest, publicHash, shareRows } from '../database/shared-rows.ts';
import { resourcesOf, type PackedContent } from './pack.ts';
import { digestOfPart, partsOf, resourceColumns, shareParts, type Part } from './parts.ts';
import { splitResource, type SplitResource } from './resource-json.ts';

const decoder = new TextDecoder();

/** A larger one may list many nodes, and be the same for all of them. */
const MAX_OWN_BYTES = 4096;

const isAlphanumeric = (byte = 0): boolean => /[a-z\d]/i.test(String.fromCharCode(byte));

/** As a word of its own: a short name is part of many words, which all nodes have. */
function findName(bytes: Buffer, name: Buffer, from: number): number {
  let at = bytes.indexOf(name, from);
  while (at !== -1 && (isAlphanumeric(bytes[at - 1]) || isAlphanumeric(bytes[at + name.length]))) {
    at = bytes.indexOf(name, at + 1);
  }
  return at;
}

/**
 * A small resource that names its node is seldom another's. The digests of those begin alike, so that a new node's are
 * neighbours in the index, where each would otherwise have a page of its own to be written.
 */
function digestsOf(resources: readonly Uint8Array[], { json, bounds }: PackedContent, node: string): string[] {
  const digests = resources.map(contentDigest);
  const bytes = Buffer.from(json.buffer, json.byteOffset, json.length);
  const [name, prefix] = [Buffer.from(node), contentDigest(node).slice(0, 4)];
  let found = findName(bytes, name, 0);
  for (let place = 0; found !== -1 && place < bounds.length / 2; place++) {
    const [start, end] = [bounds[2 * place]!, bounds[2 * place + 1]!];
    if (found < start) found = findName(bytes, name, start);
    if (found !== -1 && found < end && end - start <= MAX_OWN_BYTES) digests[place] = prefix + digests[place]!;
  }
  return digests;
}

/** Only the resources that the store lacks are parsed. */
function shareResources(
  session: Session,
  node: string,
  content: PackedContent,
): Promise<{ id: number; declaration_id: number; hash: string }[]> {
  const resources = resourcesOf(content);
  async function make(places: number[]): Promise<(SplitResource['columns'] & { declaration_id: number })[]> {
    const fresh = places.map((place) => splitResource(decoder.decode(resources[place])));
    const digests = fresh.map((resource) => resource.declarationDigest);
    const declared = await shareRows(session, 'declarations', digests, (at) => at.map((i) => fresh[i]!.declaration));
    return fresh.map(({ columns }, index) => ({ ...columns, declaration_id: declared[index]!.id }));
  }
  return shareRows(session, 'resources', digestsOf(resources, content, node), make, ['declaration_id', 'hash']);
}

/** The ID of a catalog's content, which is written unless some node already has the same. */
export async function shareContent(
  session: Session,
  node: string,
  content: PackedContent,
  digest: string,
): Promise<number> {
  let resources: Awaited<ReturnType<typeof shareResources>> = [];
  let parts: Part[] = [];
  let partIds: number[] = [];
  const [row] = await shareRows(session, 'contents', [digest], async () => {
    resources = await shareResources(session, node, content);
    parts = partsOf(
      resources.map((resource) => resource.declaration_id),
      content.edges,
    );
    const digests = parts.map(digestOfPart);
    partIds = await shareParts(session, parts, digests);
    const hash = publicHash(digests.join() + resources.map((resource) => resource.hash).join());
    const [tags, classes] = [JSON.stringify(content.tags), JSON.stringify(content.classes)];
    return [{ hash, applied: content.bounds.length / 2, tags, classes }];
  });
  const { id: content_id, isNew } = row!;
  if (!isNew) return content_id;
  const ids = resources.map((resource) => resource.id);
  const members = parts.map(({ start, declarations }, index) => ({
    content_id,
    part_id: partIds[index]!,
    start,
    ...resourceColumns(ids.slice(start, start + declarations.length)),
  }));
  // In the order of their key, which fills pages to the brim.
  members.sort((first, second) => first.part_id - second.part_id);
  await insertAll(session, 'content_parts', members);
  return content_id;
}
