// How a change is worded, for logs and reports.
import { inspect, isArray, stringify, type Value } from '@bunraku/values';
import type { Change } from '../providers/provider.ts';
import { REDACTED, type RunResource } from './run-resource.ts';

export const isHidden = (resource: RunResource, change: Change): boolean =>
  change.sensitive === true || resource.sensitive.has(change.property);

const show = (value: Value): string => (typeof value === 'string' ? `'${value}'` : inspect(value));

export function shownValues(resource: RunResource, change: Change): [before: string, after: string] {
  return isHidden(resource, change) ? [REDACTED, REDACTED] : [show(change.before), show(change.after)];
}

export function reportedValue(value: Value): unknown {
  if (isArray(value)) return value.map(reportedValue);
  return (typeof value === 'object' && value !== null) || typeof value === 'bigint' ? stringify(value) : value;
}

const isGone = (value: Value): boolean => value === null || value === 'absent' || value === 'purged';

export function eventName({ type }: RunResource, { event, property, before, after }: Change): string {
  if (event !== undefined) return event;
  if (property === 'ensure' && isGone(after)) return `${type}_removed`;
  return property === 'ensure' && isGone(before) ? `${type}_created` : `${property}_changed`;
}

export function successMessage(resource: RunResource, change: Change): string {
  if (isHidden(resource, change)) return `changed ${REDACTED} to ${REDACTED}`;
  const { message, property, before, after } = change;
  if (message !== undefined) return message;
  if (property === 'ensure' && (isGone(before) || isGone(after))) return isGone(after) ? 'removed' : 'created';
  if (before === null || before === 'absent') return `defined '${property}' as ${show(after)}`;
  if (after === null || after === 'absent') return `undefined '${property}' from ${show(before)}`;
  return `${property} changed ${show(before)} to ${show(after)}`;
}
