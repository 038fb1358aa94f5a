/**
 * In Puppet, a change that Ruby makes in place reaches every variable that holds the same object. Values never change
 * here, so each such variable is bound again. Being one object is not enough, since literals and Hiera's data are
 * shared where Puppet makes copies: the manifest must also have passed it from one variable to the other.
 */
import { Hash, isArray, Sensitive, type Span, type Value } from '@bunraku/values';
import type { ChangeInPlace } from '../call.ts';
import { heldParts, membersOf } from '../runtime/held-parts.ts';
import type { Frame } from './frame.ts';
import type { Scope } from './scope.ts';
import { flowsOf, type Flow } from './value-flow.ts';

/** A variable, where it is held. */
export interface Holder {
  readonly scope: Scope;
  readonly frame: Frame;
  readonly name: string;
}

const MANY_MEMBERS = 200;

/** A large value is often the neighbour of many small ones that change. */
function holdsNone(value: Value, parts: ReadonlyMap<Value, Value>): boolean {
  const size = isArray(value) ? value.length : value instanceof Hash ? value.size : 0;
  return size >= MANY_MEMBERS && ![...parts.keys()].some((part) => heldParts(value as Value & object).has(part));
}

/** What it makes is added to `parts`, so that two variables which were one object remain so. */
function withParts(value: Value, parts: Map<Value, Value>): Value {
  const known = parts.get(value);
  if (known !== undefined || typeof value !== 'object') return known ?? value;
  if (holdsNone(value, parts)) return value;
  const before = [...membersOf(value)];
  const after = before.map((member) => withParts(member, parts));
  if (after.every((member, index) => member === before[index])) return value;
  let changed: Value = after;
  if (value instanceof Hash) changed = new Hash(Array.from(value.keys(), (key, index) => [key, after[index]!]));
  if (value instanceof Sensitive) changed = new Sensitive(after[0]!);
  parts.set(value, changed);
  return changed;
}

const isParameter = ({ scope, frame, name }: Holder): boolean =>
  frame === scope.own && scope.resource.settings.has(name);

function rebind(holder: Holder, value: Value): void {
  const { scope, frame, name } = holder;
  frame.set(name, value);
  if (!isParameter(holder)) return;
  const setting = scope.resource.settings.get(name)!;
  // The resources of one declaration share the setting, as in Puppet they share the value. All compiles share a default's.
  if (setting.origin === 'parameter-default') scope.resource.settings.set(name, { ...setting, value });
  else setting.value = value;
}

const holdersOf = (scope: Scope, names: Iterable<string>): Holder[] =>
  [...names].flatMap((name) => scope.holderOf(name) ?? []);

function liveScopes({ compilation }: Scope): Set<Scope> {
  const { topScope, classScopes, runningScope = topScope } = compilation;
  return new Set([runningScope, runningScope.global, topScope, ...classScopes.values()]);
}

/** For a value within a function or an EPP template, whose caller's text is not at hand. */
function anyHolders(scope: Scope): Holder[] {
  return [...liveScopes(scope).add(scope)]
    .flatMap((live) => holdersOf(live, new Set([...live.own.names(), ...live.localVariables().keys()])))
    .filter((holder) => !isParameter(holder) || holder.scope === scope.compilation.runningScope);
}

function neighboursOf({ scope, frame, name }: Holder, isString: boolean): Holder[] {
  const passes = (flow: Flow): boolean => flow.keepsStrings || !isString;
  const sources = flowsOf(scope.definition).into.get(name);
  if (!sources && frame !== scope.own) return isString ? [] : anyHolders(scope);
  const readers = frame === scope.own && scope.definition.kind !== 'define' ? liveScopes(scope) : [scope];
  const copies = [...readers].flatMap((reader) => {
    const flows = flowsOf(reader.definition).outOf.get(name) ?? [];
    const own = flows.filter((flow) => passes(flow) && reader.holderOf(flow.from)?.frame === frame);
    return holdersOf(
      reader,
      own.map(({ to }) => to),
    );
  });
  return [
    ...holdersOf(
      scope,
      (sources ?? []).filter(passes).map(({ from }) => from),
    ),
    ...copies,
  ];
}

function argumentHolders(scope: Scope, at: Span | undefined): Holder[] {
  const names = at && flowsOf(scope.definition).arguments.get(at.offset);
  return names ? holdersOf(scope, names) : anyHolders(scope);
}

export function changeInPlace(scope: Scope, { variable, at, value, parts: given }: ChangeInPlace): void {
  const parts = new Map(given);
  const isString = typeof value === 'string';
  const first = variable === undefined ? undefined : scope.holderOf(variable);
  if (first) rebind(first, value);
  const candidates = first ? neighboursOf(first, isString) : isString ? [] : argumentHolders(scope, at);
  const done = first ? [first] : [];
  for (const holder of candidates) {
    if (done.some(({ frame, name }) => frame === holder.frame && name === holder.name)) continue;
    const before = holder.frame.get(holder.name)!;
    const after = withParts(before, parts);
    if (after === before) continue;
    rebind(holder, after);
    done.push(holder);
    candidates.push(...neighboursOf(holder, isString));
  }
}
