import type { Queries, QueryOptions } from '@bunraku/store';
import { parseJson, Source, toJson, type Hash } from '@bunraku/values';
import { json, jsonText, text, type Call, type Reply } from '../http/route.ts';
import { targetOf, type Named } from './endpoints.ts';
import { optionsOf, requestOf, type Given } from './parameters.ts';

const unknown = ({ noun, name }: Named): Reply => ({
  ...json({ error: `No information is known about ${noun} ${name}` }),
  status: 404,
});

/** The row as JSON, or the empty text. */
async function find(
  queries: Queries,
  row: Named,
  fields: string[],
  options: QueryOptions,
  extras?: readonly string[],
): Promise<string> {
  const { entity, field, name } = row;
  const request = { entity, query: toJson(['extract', fields]), where: { [field]: name }, showInactive: true, extras };
  return (await queries.json(request, options)).slice(1, -1);
}

export async function answerQuery(queries: Queries, call: Call, given: Given): Promise<Reply> {
  const target = call.rest === '' ? ({ kind: 'rows', owners: [] } as const) : targetOf(call.rest.split('/'));
  // PuppetDB sends a path that it does not know to its dashboard.
  if (!target)
    return { ...text(`There is no endpoint /pdb/query/v4/${call.rest}`, 302), headers: { Location: '/console/' } };
  const endpoint = target.kind === 'one' ? target.row.entity : 'entity' in target ? target.entity : undefined;
  const request = requestOf(given, endpoint);
  const options = { ...optionsOf(given), signal: call.signal };
  for (const owner of target.owners) if (!(await find(queries, owner, [owner.field], options))) return unknown(owner);

  if (target.kind === 'one') {
    const { row, part } = target;
    const found = await find(queries, row, part ? [part] : [], options, request.extras);
    if (!found || !part) return found ? jsonText(found) : unknown(row);
    const children = (parseJson(new Source(undefined, found)) as Hash).get(part) as Hash;
    return jsonText(toJson(children.get('data')!, options));
  }
  const scope = 'entity' in target ? { where: target.where, showInactive: target.showInactive } : {};
  const { total, json: body } = await queries.open({ ...request, ...scope }, options);
  return { ...jsonText(''), body, headers: total === undefined ? {} : { 'X-Records': total } };
}
