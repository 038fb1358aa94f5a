import { hash } from 'node:crypto';
import type { Catalogs } from '@bunraku/site/serving';
import type { Environments } from '../environments.ts';
import { jsonText, type Route } from '../http/route.ts';

/** What Foreman's proxy imports classes from. */
export const classesRoute = (catalogs: Catalogs, environments: Environments): Route => ({
  method: 'get',
  path: '/puppet/v3/environment_classes',
  // Defaults may be secrets, so not every node may read them unless `auth.conf` says so, as Foreman's does.
  access: 'administrator',
  widest: 'any-certificate',
  stock: 'omits',
  async handle({ query, caller, headers }) {
    const { layout } = await environments.requested(query.environment(), caller!.name);
    const listing = await catalogs.listClasses(layout);
    const tag = { ETag: hash('sha256', listing) };
    // Puppet Server's tags have no quotes, and gain a suffix when the answer is compressed.
    const known = headers['if-none-match']?.split(',').map((each) => each.replaceAll(/^\s*W\/|--gzip|["\s]/g, ''));
    return known?.includes(tag.ETag) ? { status: 304, headers: tag } : { ...jsonText(listing), headers: tag };
  },
});
