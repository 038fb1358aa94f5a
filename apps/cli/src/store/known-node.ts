import type { NodeOverview, Store } from '@bunraku/store';
import { problem, type DiagnosticError } from '@bunraku/values';

const MAX_SUGGESTIONS = 3;

export const unknownNode = (name: string, hint?: string): DiagnosticError =>
  problem('unknown-node', `There is no node '${name}' in the store`, { hint });

/** Throws for a name that the store lacks, with the names that hold it, as a host's full name does. */
export async function knownNode(store: Store, name: string, staleAfter: number): Promise<NodeOverview> {
  const fleet = store.fleet(staleAfter);
  const node = await fleet.find(name);
  if (node) return node;
  const { rows } = await fleet.list({ search: name }, { offset: 0, limit: MAX_SUGGESTIONS });
  const alike = rows.map((row) => row.name).filter((other) => other.includes(name.toLowerCase()));
  throw unknownNode(name, alike.length > 0 ? `Did you mean ${alike.join(' or ')}?` : undefined);
}
