import type { Store } from '@bunraku/store';

export interface Run {
  readonly node: string;
  readonly environment: string;
  /** The classifier put the node in that environment. */
  readonly isAssigned: boolean;
  readonly noop: boolean;
}

/**
 * Whether a run only tries out another environment than the node's own, so that nothing of it may be stored. Any other
 * noop run is stored, but never in place of what a real run published: that is how exports first arrive in a migration.
 */
export async function isVisit(
  { node, environment, isAssigned, noop }: Run,
  store: Store,
  defaultEnvironment: string,
  saysNoop: (facts: string) => Promise<boolean>,
): Promise<boolean> {
  const last = noop && !isAssigned ? await store.nodes.facts(node) : undefined;
  if (!last || last.environment === environment) return false;
  // A node whose first run was a trial of a branch does not belong there.
  return !(environment === defaultEnvironment && (await saysNoop(last.document)));
}
