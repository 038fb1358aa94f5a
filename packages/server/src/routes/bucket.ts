import { hash } from 'node:crypto';
import type { Store } from '@bunraku/store';
import { badRequest, notFound } from '../http/http-error.ts';
import type { Call, Route } from '../http/route.ts';

const MAX_FILE_BYTES = 128 * 2 ** 20;
const BYTES = 'application/octet-stream';

/** The path is `TYPE/HEX`, then perhaps the file's own path, which is not kept. */
function entryOf({ rest, query }: Call): { type: string; hex: string; key: string } {
  const [, type, hex] = /^(md5|sha224|sha256|sha384|sha512)\/([\da-f]+)(?:\/|$)/.exec(rest) ?? [];
  if (type === undefined || hex === undefined)
    throw badRequest(`'${rest}' does not start with a checksum such as sha256/HEX`);
  for (const feature of ['diff_with', 'list_all']) {
    if (query.get(feature)) throw badRequest(`The bucket does not support ${feature}`);
  }
  return { type, hex, key: `{${type}}${hex}` };
}

export function bucketRoutes({ bucket }: Store): Route[] {
  const common = { path: '/puppet/v3/file_bucket_file/*rest', access: 'any-certificate' } as const;
  return [
    {
      ...common,
      method: 'head',
      handle: async (call) => ({ status: (await bucket.has(entryOf(call).key)) ? 200 : 404, type: BYTES }),
    },
    {
      ...common,
      method: 'get',
      async handle(call) {
        const body = await bucket.get(entryOf(call).key);
        if (!body) throw notFound(`file_bucket_file ${call.rest}`);
        return { type: BYTES, body };
      },
    },
    {
      ...common,
      method: 'put',
      maxBodyBytes: MAX_FILE_BYTES,
      async handle(call) {
        const { type, hex, key } = entryOf(call);
        if (hash(type, call.body) !== hex) throw badRequest(`The content does not have the checksum ${key}`);
        await bucket.put(key, call.body);
        return { type: BYTES };
      },
    },
  ];
}
