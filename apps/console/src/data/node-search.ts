import type { Store } from '@bunraku/store';
import { DiagnosticError } from '@bunraku/values';
import { findFact, valuesOf } from './facts.ts';
import { equalling, factTestIn, referenceIn } from './search.ts';
import { valueText } from './values.ts';

const LOOKS_LIKE_PQL = /[=<>~{]|\s(?:in\s|is\s+(?:not\s+)?null)/;

async function certnames(store: Store, query: string): Promise<string[]> {
  const rows = JSON.parse(await store.queries.json({ query })) as { certname?: string }[];
  return [...new Set(rows.flatMap((row) => row.certname ?? []))];
}

/** Takes a whole query, or a filter on the fields of `inventory` or else of `nodes`. */
async function byQuery(store: Store, text: string): Promise<string[]> {
  const [, entity, rest] = /^(\w+)\s*(?:\[[^\]]*\]\s*)?(\{.*\})$/s.exec(text) ?? [];
  if (entity) return certnames(store, `${entity}[certname] ${rest}`);
  try {
    return await certnames(store, `inventory[certname] { ${text} }`);
  } catch (error) {
    if (!(error instanceof DiagnosticError) || error.diagnostic.code !== 'invalid-query') throw error;
    return certnames(store, `nodes[certname] { ${text} }`).catch(() => Promise.reject(error));
  }
}

async function byFact(store: Store, name: string, wanted: string): Promise<string[] | undefined> {
  const fact = await findFact(store, name);
  if (!fact) return undefined;
  const pattern = equalling(wanted);
  const matches = (value: unknown): boolean =>
    pattern.test(valueText(value)) || (Array.isArray(value) && value.some(matches));
  return (await valuesOf(store, fact)).flatMap(({ value, nodes }) => (matches(value) ? nodes : []));
}

/** What the nodes' search box means. Throws for a query that is wrong. */
export async function nodeSearch(store: Store, text = ''): Promise<{ search?: string; among?: string[] }> {
  const reference = referenceIn(text);
  if (reference) return { among: await store.resources.nodesWith(reference) };
  const test = factTestIn(text);
  if (!test) return LOOKS_LIKE_PQL.test(text) ? { among: await byQuery(store, text) } : { search: text };
  const among = await byFact(store, test.name.replace(/^facts\./i, ''), test.value);
  if (among) return { among };
  // No fact has that name, but a field such as `certname` may.
  const value = /^(?:true|false)$/.test(test.value) ? test.value : JSON.stringify(test.value);
  return {
    among: await byQuery(store, `${test.name} = ${value}`).catch((error: unknown) => {
      if (error instanceof DiagnosticError && error.diagnostic.code === 'invalid-query') return [];
      throw error;
    }),
  };
}
