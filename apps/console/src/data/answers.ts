/** The answer to a free query, without what the other pages withhold. */
import { isSecretName } from '@bunraku/preview/secret-names';
import { readRequest, type Field, type Query } from '@bunraku/query';
import type { Page, Store, Window } from '@bunraku/store';
import { fieldsOf, isFields, itemsOf, type Fields } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import { isHarmless, redact, REDACTED, redactMessage } from './secrets.ts';
import { plainValue } from './values.ts';

const WITHHELD = '[withheld]';

const FACT_ENTITIES: ReadonlySet<string> = new Set(['facts', 'fact_contents']);

/** `names` are those of the fact that a `value` belongs to; undefined if the answer does not tell. */
function screened(field: string, value: unknown, names: readonly unknown[] | undefined): unknown {
  if (value === null) return null;
  if (field === 'old_value' || field === 'new_value') return WITHHELD;
  if (field === 'message' && typeof value === 'string') return redactMessage(value);
  if (field === 'parameters') {
    const entries = Object.entries(fieldsOf(value));
    return Object.fromEntries(entries.map(([name, item]) => [name, isHarmless(name) ? redact(item) : WITHHELD]));
  }
  if (field === 'value' && !names) return WITHHELD;
  if (field === 'value' && names?.some((name) => isSecretName(String(name)))) return REDACTED;
  const isChildren = field !== 'value' && isFields(value) && 'href' in value && Array.isArray(value.data);
  if (!isChildren) return redact(value);
  const children = itemsOf(value.data).map(fieldsOf);
  return children.map((child) =>
    Object.fromEntries(Object.entries(child).map(([name, item]) => [name, screened(name, item, [child.name])])),
  );
}

function screenedField({ name, steps }: Field, value: unknown, names: readonly unknown[] | undefined): unknown {
  const keys = steps.flatMap((step) => ('key' in step ? step.key : []));
  if (steps.length === 0 || value === null) return screened(name, value, names);
  if (keys.some(isSecretName)) return REDACTED;
  return name === 'parameters' && !isHarmless(keys[0] ?? '') ? WITHHELD : redact(value);
}

/** A leaf's own name is the last of its path, so for `fact_contents` only the path will do. */
function factNames({ entity, columns, filter }: Query, row: Fields): unknown[] | undefined {
  if (!FACT_ENTITIES.has(entity)) return undefined;
  const key = entity === 'facts' ? 'name' : 'path';
  const column = columns.find(({ expression }) => expression.kind === 'field' && expression.field.name === key);
  if (column) return [row[column.label]].flat();
  const tests = filter?.kind === 'and' ? filter.filters : [filter];
  const pin = tests.find((test) => test?.kind === 'compare' && test.operator === '=' && test.field.name === key);
  return pin?.kind === 'compare' ? [pin.value].flat() : undefined;
}

/** Paging stays within the query's own `limit` and `offset`. */
export async function answerOf(store: Store, text: string, window: Window): Promise<Page<Fields>> {
  const question = readRequest({ query: text });
  if (!('query' in question)) throw problem('invalid-query', 'The console shows only queries that give rows');
  const { query } = question;
  const { offset = 0, limit = Infinity } = query;
  const paging = { offset: offset + window.offset, limit: Math.max(1, Math.min(window.limit, limit - window.offset)) };
  const { json, total = 0 } = await store.queries.whole({ query: text, ...paging, total: true });
  const rows = (window.offset < limit ? itemsOf(plainValue(json)) : []).map((found): Fields => {
    if (!isFields(found)) return { name: found };
    const names = factNames(query, found);
    const cells = query.columns.map(({ label, expression }) => {
      const isCount = expression.kind === 'aggregate' && expression.name === 'count';
      const value = found[label] ?? null;
      return [label, isCount || !expression.field ? value : screenedField(expression.field, value, names)];
    });
    return Object.fromEntries(cells) as Fields;
  });
  return { rows, total: Math.min(limit, Math.max(0, total - offset)) };
}
