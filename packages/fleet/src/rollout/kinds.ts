import type { Change, ChangeGroup } from '@bunraku/preview/compare';

/** Kinds that no declaration makes: the old version failed to compile the node, and it gets other plugins. */
const MENDED = 0;
export const PLUGINS = -1;

export const TIDIED = 'what it removes is not kept';

const typeOf = (reference: string): string => reference.slice(0, reference.indexOf('['));

/** What one declaration does is one kind, whatever title and values it has on each node. */
function kindOf(change: Change): string {
  switch (change.subject) {
    case 'resource':
      return JSON.stringify([change.action, typeOf(change.resource), change.exported, change.file, change.line]);
    case 'relationship':
      return JSON.stringify([change.action, typeOf(change.source), change.relation, typeOf(change.target)]);
    case 'refresh':
      return typeOf(change.resource) === 'Service' ? change.resource : typeOf(change.resource);
    case 'cycle':
      return change.subject;
  }
}

/** Each changed node's kinds of change, as numbers. */
export function kindsByNode(
  groups: readonly ChangeGroup[],
  mended: readonly string[],
  withNewPlugins: readonly string[],
): Map<string, number[]> {
  const numbers = new Map<string, number>();
  const kinds = new Map(mended.map((node) => [node, new Set([MENDED])]));
  for (const node of withNewPlugins) kinds.set(node, (kinds.get(node) ?? new Set<number>()).add(PLUGINS));
  for (const { nodes, changes } of groups) {
    for (const kind of new Set(changes.map(kindOf))) {
      if (!numbers.has(kind)) numbers.set(kind, numbers.size + 1);
      for (const node of nodes) kinds.set(node, (kinds.get(node) ?? new Set<number>()).add(numbers.get(kind)!));
    }
  }
  return new Map(Array.from(kinds, ([node, own]) => [node, [...own]]));
}

/** The resources that each node gains, or on which it has something new to do. */
export function targetsByNode(groups: readonly ChangeGroup[]): Map<string, string[]> {
  const targets = new Map<string, string[]>();
  for (const { nodes, changes } of groups) {
    const resources = changes.flatMap((change) => ('resource' in change ? change.resource : []));
    for (const node of nodes) targets.set(node, (targets.get(node) ?? []).concat(resources));
  }
  return targets;
}

/** Few of the candidates that between them have all their kinds but the `covered` ones. A tie goes to the earlier. */
export function cover<Candidate>(
  candidates: readonly Candidate[],
  kindsOf: (candidate: Candidate) => readonly number[],
  covered: Iterable<number>,
): Candidate[] {
  const known = new Set(covered);
  const chosen: Candidate[] = [];
  for (;;) {
    let [best, most]: [Candidate | undefined, number] = [undefined, 0];
    for (const candidate of candidates) {
      const gain = kindsOf(candidate).filter((kind) => !known.has(kind)).length;
      if (gain > most) [best, most] = [candidate, gain];
    }
    if (best === undefined) return chosen;
    chosen.push(best);
    for (const kind of kindsOf(best)) known.add(kind);
  }
}

function whyNoUndo(change: Change): string | undefined {
  if (change.subject === 'refresh') return typeOf(change.resource) === 'Exec' ? 'it would run again' : undefined;
  if (change.subject !== 'resource' || change.action === 'removed') return undefined;
  const after = (name: string): string | undefined => change.values.find((value) => value.name === name)?.after;
  const type = typeOf(change.resource);
  if (type === 'Exec') return 'a command cannot be taken back';
  if (type === 'Tidy') return TIDIED;
  if (type === 'Package' && after('ensure')?.includes('purged')) return 'its configuration files would be purged';
  if (
    type === 'Package' &&
    after('ensure') !== undefined &&
    (change.action === 'changed' || after('ensure')!.includes('absent'))
  ) {
    return 'it can be put back only while its present version can still be installed';
  }
  const touchesHome = after('managehome')?.includes('true') || after('ensure')?.includes('absent');
  return type === 'User' && touchesHome ? 'a home directory that managehome makes or removes stays so' : undefined;
}

/** The changes that a catalog shows to have no undo. A node's journal may find more. */
export function changesWithoutUndo(groups: readonly ChangeGroup[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const change of groups.flatMap(({ changes }) => changes)) {
    const reason = whyNoUndo(change);
    if (reason !== undefined && 'resource' in change && !found.has(change.resource)) found.set(change.resource, reason);
  }
  return found;
}
