import { toJson, type Hash } from '@bunraku/values';
import { exactValue, queryable } from '../database/queryable.ts';
import { bit, storableOrNull, type Tables } from '../database/schema.ts';
import { fieldsOf, integerOf, itemsOf, timeOf, type Fields } from './loose.ts';
import { needsExactValues, type ParsedReport } from './parse.ts';

export type EventRow = Omit<Tables['events'], 'report_id' | 'position'>;

type ValueReader = (reference: string, index: number, event: Fields, field: string) => string;

function valueReader({ fields, json }: ParsedReport): ValueReader {
  if (!needsExactValues(fields)) return (_reference, _index, event, field) => JSON.stringify(event[field] ?? null);
  const statuses = (exactValue(json) as Hash).get('resource_statuses') as Hash;
  return (reference, index, event, field) => {
    if (event[field] === undefined) return 'null';
    return toJson(((statuses.get(reference) as Hash).get('events') as Hash[])[index]!.get(field)!);
  };
}

function resourceColumns(
  status: Fields,
): Pick<EventRow, 'resource_type' | 'resource_title' | 'file' | 'line' | 'containment_path' | 'containing_class'> {
  const path = itemsOf(status.containment_path).filter((step) => typeof step === 'string');
  return {
    resource_type: storableOrNull(status.resource_type) ?? '',
    resource_title: storableOrNull(typeof status.title === 'number' ? String(status.title) : status.title) ?? '',
    file: storableOrNull(status.file),
    line: integerOf(status.line),
    containment_path: Array.isArray(status.containment_path) ? queryable(JSON.stringify(path)) : null,
    containing_class: storableOrNull(path.findLast((step) => step !== '' && !step.includes('['))),
  };
}

/** `startedAt` stands in for a time that the report does not give. */
export function eventsOf(report: ParsedReport, startedAt: number): EventRow[] {
  const readValue = valueReader(report);
  return Object.entries(fieldsOf(report.fields.resource_statuses)).flatMap(([reference, given]) => {
    const status = fieldsOf(given);
    const events = itemsOf(status.events).map(fieldsOf);
    if (events.length === 0 && status.skipped === true) events.push({ status: 'skipped' });
    if (events.length === 0) return [];
    const resource = resourceColumns(status);
    return events.map((event, index) => ({
      ...resource,
      status: storableOrNull(event.status) ?? '',
      happened_at: timeOf(event.time) ?? timeOf(status.time) ?? startedAt,
      property: storableOrNull(event.property),
      name: storableOrNull(event.name),
      old_value: queryable(readValue(reference, index, event, 'previous_value')),
      new_value: queryable(readValue(reference, index, event, 'desired_value')),
      message: storableOrNull(event.message),
      corrective_change: typeof event.corrective_change === 'boolean' ? bit(event.corrective_change) : null,
    }));
  });
}
