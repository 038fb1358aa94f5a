// What host, sshkey, ssh_authorized_key, mailalias and cron share: each resource is one record of a table of lines.
import { attributesOf, creation, removal } from '../changes.ts';
import type { Presence } from '../parameter-reader.ts';
import {
  IN_SYNC,
  type Attributes,
  type Awaitable,
  type Change,
  type Instance,
  type Plan,
  type Provider,
  type Resource,
  type Undo,
} from '../provider.ts';
import { RecordTables, type Entry, type Field, type Fields, type TableFormat } from './record-tables.ts';

export interface RecordSpec {
  /** What identifies the record in its table. */
  readonly name: string;
  readonly ensure: Presence | undefined;
  /** The managed properties, in the order in which they change. An empty one is to be absent. */
  readonly fields: Fields;
  /** For properties of one value, all the values that will do. */
  readonly acceptable?: Readonly<Record<string, readonly string[] | undefined>>;
}

export interface RecordType<Spec extends RecordSpec> extends TableFormat {
  readonly providerName: string;
  validate(resource: Resource): Spec;
  /** The table that the record belongs in; undefined while that cannot be known, which counts as an empty one. */
  targetOf(spec: Spec): Awaitable<string | undefined>;
  write(target: string | undefined, text: string, spec: Spec): Awaitable<void>;
  undo(target: string, spec: Spec, current: Entry | undefined): readonly Undo[];
  /** The tables whose records are the type's instances, if it can be listed. */
  readonly listedTargets?: () => Awaitable<readonly string[]>;
  /** Other tables, from which a record of this name is moved. */
  otherTargets?(): readonly string[];
  /** Whether a record of another name stands for the resource, when none has its name. */
  adopts?(spec: Spec, entry: Entry): boolean;
  /** Whether such a record must take the resource's name when it is changed. */
  needsName?(spec: Spec): boolean;
  /** Properties whose order does not matter. */
  readonly unordered?: readonly string[];
}

const itemsOf = (field: Field): readonly string[] => (typeof field === 'string' ? [field] : (field ?? []));
const isBlank = (field: Field): boolean => itemsOf(field).join('') === '';
const shown = (field: Field): string | readonly string[] => (field === undefined || isBlank(field) ? 'absent' : field);

const definedIn = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, field]) => field !== undefined));

function stateOf(entry: Entry | undefined, target: string | undefined): Attributes {
  if (!entry) return attributesOf({ ensure: 'absent' });
  const filled = Object.entries(entry.fields).filter(([, field]) => !isBlank(field));
  return attributesOf({ ensure: 'present', ...Object.fromEntries(filled), target });
}

export function recordProvider<Spec extends RecordSpec>(type: RecordType<Spec>): Provider<Spec> {
  const tables = new RecordTables(type);

  async function entriesFor(spec: Spec, target: string | undefined): Promise<Entry[]> {
    const entries = target === undefined ? [] : await tables.entries(target);
    const named = entries.filter((entry) => entry.name === spec.name);
    return named.length > 0 ? named : entries.filter((entry) => type.adopts?.(spec, entry)).slice(0, 1);
  }

  /** Of several records with one name, the last is managed, and all are removed. */
  async function locate(
    spec: Spec,
    target: string | undefined,
  ): Promise<{ home: string; entries: Entry[] } | undefined> {
    for (const home of target === undefined ? [] : new Set([target, ...(type.otherTargets?.() ?? [])])) {
      const entries = await entriesFor(spec, home);
      if (entries.length > 0) return { home, entries };
    }
    return undefined;
  }

  function differences(spec: Spec, entry: Entry): Change[] {
    return Object.entries(definedIn(spec.fields)).flatMap(([property, wanted]) => {
      const comparable = (field: Field): string =>
        (type.unordered?.includes(property) ? itemsOf(field).toSorted() : itemsOf(field)).join('\n');
      const current = entry.fields[property];
      return comparable(current) === comparable(wanted) || spec.acceptable?.[property]?.includes(comparable(current))
        ? []
        : { property, before: shown(current), after: shown(wanted) };
    });
  }

  async function plan(spec: Spec): Promise<Plan> {
    const target = await type.targetOf(spec);
    const found = await locate(spec, target);
    const current = found?.entries.at(-1);
    const edit = (table: string | undefined, old: readonly Entry[], entry?: Entry): Promise<void> =>
      tables.replace(table, old, entry, (text) => type.write(table, text, spec));
    const undoIn = (...touched: (string | undefined)[]): Undo[] =>
      [...new Set(touched)].flatMap((table) => (table === undefined ? [] : type.undo(table, spec, current)));

    if (!found || !current) {
      if (spec.ensure !== 'present') return IN_SYNC;
      const entry = { name: spec.name, fields: definedIn(spec.fields) };
      return { changes: [creation()], flush: () => edit(target, [], entry), undo: () => undoIn(target) };
    }
    if (spec.ensure === 'absent') {
      return { changes: [removal()], flush: () => edit(found.home, found.entries), undo: () => undoIn(found.home) };
    }
    const changes = differences(spec, current);
    const changed = Object.fromEntries(changes.map(({ property }) => [property, spec.fields[property]]));
    const updated = {
      name: type.needsName?.(spec) ? spec.name : current.name,
      fields: { ...current.fields, ...changed },
    };
    const moves = found.home !== target;
    if (moves) changes.push({ property: 'target', before: found.home, after: target ?? 'absent' });
    const flush = async (): Promise<void> => {
      // The new place is written first, so that a failure loses no record.
      await edit(target, moves ? [] : [current], updated);
      if (moves) await edit(found.home, [current]);
    };
    return { changes, flush, undo: () => undoIn(target, found.home) };
  }

  async function read(spec: Spec): Promise<Attributes> {
    const found = await locate(spec, await type.targetOf(spec));
    return stateOf(found?.entries.at(-1), found?.home);
  }

  async function instancesIn(targets: Awaitable<readonly string[]>): Promise<Instance[]> {
    const instances = [];
    for (const target of await targets) {
      const entries = await tables.entries(target);
      instances.push(...entries.map((entry) => ({ title: entry.name, parameters: stateOf(entry, target) })));
    }
    return instances;
  }

  const { listedTargets } = type;
  return {
    validate: (resource) => type.validate(resource),
    plan,
    naming: { provider: () => type.providerName },
    survey: { read, ...(listedTargets && { instances: () => instancesIn(listedTargets()) }) },
  };
}
