import { isQuiet } from '@bunraku/catalog';
import { messageOf, problem, toJson, type Hash } from '@bunraku/values';
import { exactValue } from '../database/queryable.ts';
import { fieldsOf, isFields, type Fields } from './loose.ts';

/** A report of Puppet's format, without the resources that were in sync. */
export interface ParsedReport {
  readonly fields: Fields;
  /** The same as JSON, in which the values of events are exact. */
  readonly json: string;
}

const holdsNumber = (value: unknown): boolean =>
  typeof value === 'number' || (typeof value === 'object' && value !== null && Object.values(value).some(holdsNumber));

/** `JSON.parse` is several times as fast as the exact parser, but turns `1.0` into `1` and rounds large integers. */
export const needsExactValues = (report: Fields): boolean =>
  Object.values(fieldsOf(report.resource_statuses)).some((status) => holdsNumber(fieldsOf(status).events));

function objection(node: string, { host, status, environment, metrics = {} }: Fields): string | undefined {
  if (host !== node) return `host is not ${node}`;
  if (typeof status !== 'string') return 'status must be text';
  if (typeof (environment ?? '') !== 'string') return 'environment must be text';
  const isGroup = (group: unknown): boolean => {
    const { values } = fieldsOf(group);
    return Array.isArray(values) && values.every((value) => Array.isArray(value));
  };
  return isFields(metrics) && Object.values(metrics).every(isGroup) ? undefined : 'metrics must be groups of values';
}

function trimmed(text: string, report: Fields): ParsedReport {
  const statuses = Object.entries(fieldsOf(report.resource_statuses));
  const kept = Object.fromEntries(statuses.filter(([, status]) => !isQuiet(fieldsOf(status))));
  const fields = statuses.length === 0 ? report : { ...report, resource_statuses: kept };
  if (!needsExactValues(fields)) return { fields, json: JSON.stringify(fields) };
  const exact = exactValue(text) as Hash;
  const exactStatuses = exact.get('resource_statuses') as Hash;
  for (const [reference] of statuses) if (!Object.hasOwn(kept, reference)) exactStatuses.delete(reference);
  return { fields, json: toJson(exact) };
}

/** Throws `bad-report` unless it is a report of `node`. Only what the store summarizes is checked. */
export function parseReport(node: string, text: string): ParsedReport {
  let reason: string | undefined;
  try {
    const report = fieldsOf(JSON.parse(text));
    reason = objection(node, report);
    if (reason === undefined) return trimmed(text, report);
  } catch (error) {
    // The parser's own words quote the text, which may hold a secret.
    reason = error instanceof SyntaxError ? 'text is not JSON' : `text cannot be read: ${messageOf(error)}`;
  }
  throw problem('bad-report', `The report's ${reason}`);
}
