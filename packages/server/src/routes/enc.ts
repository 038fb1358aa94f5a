import { checkCertname } from '@bunraku/pki';
import type { Store } from '@bunraku/store';
import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';
import { canonicalClassification, toEncYaml } from '@bunraku/site/classifier';
import type { Catalogs } from '@bunraku/site/serving';
import { blamingClient, HttpError, notFound } from '../http/http-error.ts';
import { jsonText, NO_CONTENT, textBody, type Call, type Reply, type Route } from '../http/route.ts';

const MAX_DOCUMENT_BYTES = 4 * 2 ** 20;
const SILENCES = ['silent-classifier', 'unclassified-node'];

function render(call: Call, document: string): Reply {
  const type = call.prefers('application/json', 'application/yaml', 'application/x-yaml', 'text/yaml');
  return type?.endsWith('yaml') ? { type: `${type}; charset=utf-8`, body: toEncYaml(document) } : jsonText(document);
}

function silenceAsNotFound(error: unknown): never {
  if (!(error instanceof DiagnosticError && SILENCES.includes(error.diagnostic.code))) throw error;
  throw new HttpError(404, summarizeDiagnostic(error.diagnostic), 'RESOURCE_NOT_FOUND');
}

export function encRoutes(store: Store, catalogs: Catalogs): Route[] {
  const path = '/enc/v1/nodes/:name';
  return [
    {
      method: 'get',
      path,
      access: 'node-or-administrator',
      async handle(call) {
        const { name } = call;
        await blamingClient('all', () => checkCertname(name));
        const document = await catalogs.classify(name).catch(silenceAsNotFound);
        if (document === undefined) throw notFound(`a classification of ${name}`);
        return render(call, document);
      },
    },
    {
      method: 'put',
      path,
      access: 'administrator',
      maxBodyBytes: MAX_DOCUMENT_BYTES,
      async handle(call) {
        await blamingClient('all', () => checkCertname(call.name));
        const document = await blamingClient('all', () => canonicalClassification(textBody(call)));
        await store.classifications.put(call.name, document);
        return render(call, document);
      },
    },
    {
      method: 'delete',
      path,
      access: 'administrator',
      async handle({ name }) {
        if (!(await store.classifications.delete(name))) throw notFound(`a stored classification of ${name}`);
        return NO_CONTENT;
      },
    },
  ];
}
