import type { ReportOutline, Store } from '@bunraku/store';
import { Hash, toJson } from '@bunraku/values';
import type { Catalogs } from '@bunraku/site/serving';
import { parseClassification } from '@bunraku/site/classifier';
import type { Environments } from '../environments.ts';
import { badRequest, blamingClient } from '../http/http-error.ts';
import { json, jsonBody, jsonText, textBody, type Route } from '../http/route.ts';

const MAX_FACTS_BYTES = 16 * 2 ** 20;
const MAX_REPORT_BYTES = 128 * 2 ** 20;

/** Checks what the store summarizes; the rest of a report is kept as it came. */
function outlineOf(node: string, report: Readonly<Record<string, unknown>>): ReportOutline {
  const { host, status, environment = '', metrics = {} } = report;
  if (host !== node) throw badRequest(`The report's host is not ${node}`);
  if (typeof status !== 'string') throw badRequest("The report's status must be text");
  if (environment !== null && typeof environment !== 'string')
    throw badRequest("The report's environment must be text");
  const isGroup = (group: { values?: unknown } | null): boolean =>
    Array.isArray(group?.values) && group.values.every((value) => Array.isArray(value));
  if (typeof metrics !== 'object' || metrics === null || !Object.values(metrics).every(isGroup)) {
    throw badRequest("The report's metrics must be groups of values");
  }
  return { ...report, metrics } as unknown as ReportOutline;
}

/** What a node may ask and say about itself, apart from its catalog. */
export function nodeRoutes(store: Store, catalogs: Catalogs, environments: Environments): Route[] {
  return [
    {
      method: 'get',
      path: '/puppet/v3/node/:name',
      access: 'node',
      async handle({ name, query }) {
        const requested = environments.requested(query.environment()).name;
        const { classification, environment } = await catalogs.place(name, requested);
        const parameters = classification === undefined ? Hash.EMPTY : parseClassification(classification).parameters;
        return jsonText(
          toJson(Hash.of({ name, environment, parameters: parameters.size > 0 ? parameters : undefined })),
        );
      },
    },
    {
      method: 'put',
      path: '/puppet/v3/facts/:name',
      access: 'node',
      maxBodyBytes: MAX_FACTS_BYTES,
      async handle(call) {
        await blamingClient(['bad-facts'], () =>
          catalogs.submitFacts(call.name, call.query.environment(), textBody(call)),
        );
        return json({});
      },
    },
    {
      method: 'put',
      path: '/puppet/v3/report/:name',
      access: 'node',
      maxBodyBytes: MAX_REPORT_BYTES,
      async handle(call) {
        await store.reports.save(call.name, call.body, outlineOf(call.name, jsonBody(call)));
        return json(['store']);
      },
    },
  ];
}
