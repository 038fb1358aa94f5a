/** Ruby works on copies, and reports what it changed in place. Here that is turned into new values. */
import { Hash, isArray, problem, RichValue, Sensitive, type Value } from '@bunraku/values';
import type { Call, ChangeInPlace } from '../call.ts';
import { membersOf } from '../runtime/held-parts.ts';
import { mapLeaves, PartNumber } from './crossing.ts';
import type { Session } from './session.ts';

/** The new content of each part that changed, by its number. */
type PartChanges = readonly (readonly [number, Value])[];

interface Part {
  readonly value: Value;
  /** For each member, its number; undefined for one that cannot change. */
  readonly members: (number | undefined)[];
}

/** Strings, arrays and hashes, in the order of `PuppetShim::Changes::Snapshot`. */
function listParts(value: Value, parts: Part[], frozen: ReadonlySet<number>): number | undefined {
  if (value instanceof Sensitive) return listParts(value.value, parts, frozen);
  if (typeof value !== 'string' && !isArray(value) && !(value instanceof Hash)) return undefined;
  const part: Part = { value, members: [] };
  const number = parts.push(part) - 1;
  if (!frozen.has(number)) for (const member of membersOf(value)) part.members.push(listParts(member, parts, frozen));
  return number;
}

/** How many parts Ruby's copy had, those of them that were frozen and count as one each, and the changes. */
type Report = readonly [size: number, frozen: readonly number[], changes: PartChanges];

function applyChanges(value: Value, [size, frozen, changes]: Report): Pick<ChangeInPlace, 'value' | 'parts'> {
  const parts: Part[] = [];
  const root = listParts(value, parts, new Set(frozen));
  if (parts.length !== size) {
    throw problem('unsupported-change', 'Two templates or functions changed one value in place at the same time');
  }
  const contents = new Map(changes);
  const rebuilt = new Map<number, Value | undefined>();
  const replaced = new Map<Value, Value>();

  const inPlaceOf = (old: Value, number: number | undefined): Value => {
    if (!(old instanceof Sensitive)) return number === undefined ? old : rebuild(number);
    const inner = inPlaceOf(old.value, number);
    return inner === old.value ? old : new Sensitive(inner);
  };
  const resolve = (leaf: RichValue): Value => (leaf instanceof PartNumber ? rebuild(leaf.number) : leaf);

  function withNewMembers({ value: old, members }: Part): Value {
    if (members.length === 0) return old;
    const before = [...membersOf(old)];
    const after = before.map((member, index) => inPlaceOf(member, members[index]));
    if (after.every((member, index) => member === before[index])) return old;
    return old instanceof Hash ? new Hash(Array.from(old.keys(), (key, index) => [key, after[index]!])) : after;
  }

  function rebuild(number: number): Value {
    if (rebuilt.has(number)) {
      const done = rebuilt.get(number);
      if (done === undefined) throw problem('unsupported-change', 'Ruby code made a value contain itself');
      return done;
    }
    rebuilt.set(number, undefined);
    const part = parts[number]!;
    const content = contents.get(number);
    const result = content === undefined ? withNewMembers(part) : mapLeaves(content, resolve);
    rebuilt.set(number, result);
    if (result !== part.value && typeof part.value !== 'string') replaced.set(part.value, result);
    return result;
  }

  const changed = inPlaceOf(value, root);
  // A part that was taken out of the value may still be held elsewhere.
  for (const number of contents.keys()) rebuild(number);
  if (typeof value === 'string') replaced.set(value, changed);
  return { value: changed, parts: replaced };
}

type Change = readonly [scope: number | null, variableOrArgument: string | number, ...Report];

export function takeChanges(session: Session, changes: readonly Change[]): void {
  // Two of them may hold the same array, and each report is about the value that Ruby was given.
  const found = changes.map(([handle, subject, ...report]) => {
    const call = session.callOf(handle);
    const old = typeof subject === 'string' ? call.scope.lookup(subject) : session.active.args[subject];
    if (typeof subject === 'string' && isFact(call, subject, old)) {
      throw problem('ruby-error', `Ruby code changed $${subject} in place, but facts are frozen`);
    }
    return { call, subject, changed: applyChanges(old ?? null, report) };
  });
  for (const { call, subject, changed } of found) {
    session.frozen.refuseChangeTo(changed.parts.keys());
    call.scope.changeInPlace({
      ...changed,
      variable: typeof subject === 'string' ? subject : undefined,
      at: call.span,
    });
  }
}

function isFact({ compilation }: Call, variable: string, value: Value | undefined): boolean {
  const name = variable.replace(/^::/, '');
  return (
    /^(?:facts|trusted|server_facts)$/.test(name) ||
    (typeof value === 'object' && compilation.facts.get(name) === value)
  );
}
