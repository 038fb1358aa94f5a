import type { Store } from '@bunraku/store';
import { Hash, toJson } from '@bunraku/values';
import type { ReportProcessors } from '@bunraku/site/reporting';
import type { Catalogs } from '@bunraku/site/serving';
import { parseClassification } from '@bunraku/site/classifier';
import type { Environments } from '../environments.ts';
import { blamingClient } from '../http/http-error.ts';
import { json, jsonText, textBody, type Route } from '../http/route.ts';

const MAX_FACTS_BYTES = 16 * 2 ** 20;
const MAX_REPORT_BYTES = 128 * 2 ** 20;

export interface NodeServices {
  readonly store: Store;
  readonly catalogs: Catalogs;
  readonly environments: Environments;
  readonly processors: ReportProcessors;
  readonly certname: string;
}

/** What a node may ask and say about itself, apart from its catalog. */
export function nodeRoutes({ store, catalogs, environments, processors, certname }: NodeServices): Route[] {
  return [
    {
      method: 'get',
      path: '/puppet/v3/node/:name',
      access: 'node',
      async handle({ name, query }) {
        const requested = (await environments.requested(query.environment(), name)).layout.name;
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
        const { name: node, body, query } = call;
        const id = await blamingClient(['bad-report'], () => store.reports.save(node, body, certname));
        processors.submit({ id, node, environment: query.get('environment') }, body);
        return json(processors.names);
      },
    },
  ];
}
