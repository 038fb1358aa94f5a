// Undo records of Ruby types. Rollback builds the resource as it was declared, and Ruby then sets the old values.
import { RELATIONSHIP_METAPARAMETERS } from '@bunraku/catalog';
import { Hash, type Value } from '@bunraku/values';
import type { Attributes, Resource, Undo } from '../provider.ts';

/** The parameter under which a record carries what only Ruby reads. No type can have one of this name. */
export const UNDOING = 'undo record';

/** From an item of `Undo#records` in Ruby. */
export function undoIn([kind, detail]: readonly Value[], resource: Resource, provider: string | undefined): Undo {
  if (kind === 'path') return { kind, path: detail as string };
  if (kind === 'irreversible') return { kind, reason: detail as string };
  const declared = new Map(resource.parameters);
  for (const name of RELATIONSHIP_METAPARAMETERS) declared.delete(name);
  if (provider !== undefined) declared.set('provider', provider);
  return {
    kind: 'resource',
    before: new Map(declared).set(UNDOING, detail!),
    after: new Map(declared).set(UNDOING, Hash.EMPTY),
  };
}

/** Tells Ruby that the provider's files are as they were, which it would otherwise take for an edit. */
export function withFilesBack(state: Attributes): Attributes {
  const record = state.get(UNDOING);
  return record instanceof Hash ? new Map(state).set(UNDOING, record.merge(Hash.of({ files_back: true }))) : state;
}
