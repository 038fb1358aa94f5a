// Compares a resource with what earlier runs remember of it.
import { flatten, inspect, stringify, type Value } from '@bunraku/values';
import type { Attributes, Change, Plan } from '../providers/provider.ts';
import { REDACTED, type RunResource } from './run-resource.ts';
import type { RunState, Texts } from './run-state.ts';
import type { Turn } from './turn.ts';

const MAX_REMEMBERED_LENGTH = 200;

function remember(value: Value): string {
  const text = stringify(value);
  return text.slice(0, MAX_REMEMBERED_LENGTH) + (text.length > MAX_REMEMBERED_LENGTH ? text.length : '');
}

function wantedValues(resource: RunResource, plan: Plan): Texts {
  const wanted: Texts = {};
  const { schema, sensitive } = resource;
  for (const [name, value] of plan.wanted?.() ?? resource.parameters) {
    if (schema?.attributes.get(name)?.kind === 'property' && !sensitive.has(name)) wanted[name] = remember(value);
  }
  return wanted;
}

/** A change is corrective if the machine has drifted from what the last run left. */
export function isCorrective(state: RunState, resource: RunResource, plan: Plan, change: Change): boolean {
  const last = state.wanted.get(resource.ref)?.[change.property];
  if (last === undefined) return false;
  return plan.wanted ? last !== remember(change.before) : last === wantedValues(resource, plan)[change.property];
}

/** A property that was not brought into sync keeps what was remembered of it. */
export function rememberWanted(state: RunState, turn: Turn, plan: Plan): void {
  const resource = turn.resource!;
  const wanted = wantedValues(resource, plan);
  const last = state.wanted.get(resource.ref);
  for (const { property, status } of turn.events) {
    if (property === null || status === 'success' || status === 'audit') continue;
    if (property === 'ensure' && !last) return;
    if (last?.[property] === undefined) delete wanted[property];
    else wanted[property] = last[property];
  }
  state.wanted.set(resource.ref, wanted);
}

export async function readForAudit(resource: RunResource): Promise<Attributes | undefined> {
  if (!resource.provider.survey) resource.log('warning', `audit is not supported for the type ${resource.type}`);
  return resource.provider.survey?.read(resource.spec);
}

/** Notes the audited properties' values from before the changes, and reports those that differ from the last run's. */
export function audit(state: RunState, turn: Turn, current: Attributes): void {
  const resource = turn.resource!;
  const asked = flatten(resource.parameters.get('audit')!).map(stringify);
  const last = state.audited.get(resource.ref) ?? {};
  const seen: Texts = {};
  for (const property of asked.includes('all') ? current.keys() : asked) {
    const value = resource.sensitive.has(property) ? REDACTED : stringify(current.get(property) ?? 'absent');
    const historical = last[property];
    seen[property] = value;
    if (historical === undefined) {
      resource.log('notice', `audit change: newly-recorded value ${value}`, property);
    } else if (historical !== value && !turn.events.some((event) => event.property === property)) {
      const message = `audit change: previously recorded value ${inspect(historical)} has been changed to ${inspect(value)}`;
      resource.log(resource.loglevel, message, property);
      const values = { previous_value: value, historical_value: historical };
      turn.record({ name: `${property}_changed`, status: 'audit', audited: true, property, message, ...values });
      turn.send(true);
    }
  }
  state.audited.set(resource.ref, seen);
}
