/** Format 1 may hold values that Puppet refuses, which its writer took. Each is given the form that it was read as. */
import { flatten, isArray, type Value } from '@bunraku/values';
import { decodeAttributes, encodeAttributes, type Entry, type StoredUndo } from './format.ts';

/** Those that can be refreshed, of which the journal has every parameter. */
const TYPES = ['exec', 'ini_setting', 'package', 'service'];
const FLAGS = `allow_virtual allowcdrom force_new_section_creation hasrestart hasstatus install_only refreshonly
  reinstall_on_refresh show_diff`.split(/\s+/);
const SINGLE_VALUES = `binary configfiles cwd group logoutput name pattern provider responsefile restart section setting
  source start status stop tries try_sleep user`.split(/\s+/);

function asRead(name: string, given: Value): Value {
  const isFlag = FLAGS.includes(name);
  if (!isFlag && !SINGLE_VALUES.includes(name)) return given;
  const value = isArray(given) ? (flatten(given).find((item) => item !== null) ?? null) : given;
  if (isFlag && typeof value === 'string' && /^(true|yes|false|no)$/i.test(value)) return /^[ty]/i.test(value);
  return value;
}

function upgradeAttributes(type: string, json: string): string {
  if (!TYPES.includes(type)) return json;
  const attributes = Array.from(decodeAttributes(json), ([name, value]) => [name, asRead(name, value)] as const);
  return encodeAttributes(new Map(attributes.filter(([, value]) => value !== null)));
}

function upgradeUndo(owner: string, record: StoredUndo): StoredUndo {
  if (record.kind !== 'resource') return record;
  const type = record.type ?? owner;
  return { ...record, before: upgradeAttributes(type, record.before), after: upgradeAttributes(type, record.after) };
}

export function upgradeEntry(entry: Entry): Entry {
  if (entry.entry === 'begun') return { ...entry, undo: entry.undo.map((record) => upgradeUndo(entry.type, record)) };
  if (entry.entry !== 'junction' || !entry.resource) return entry;
  const { type, parameters } = entry.resource;
  return { ...entry, resource: { ...entry.resource, parameters: upgradeAttributes(type, parameters) } };
}
