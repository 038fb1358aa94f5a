import type { Catalogs } from '@bunraku/site/serving';
import type { Mounts } from '../files/mounts.ts';
import type { Route } from '../http/route.ts';
import { pdbRoutes } from '../pdb/routes.ts';
import { bucketRoutes } from './bucket.ts';
import { caRoutes, type CaServices } from './ca.ts';
import { catalogRoutes } from './catalog.ts';
import { encRoutes } from './enc.ts';
import { fileRoutes } from './files.ts';
import { nodeRoutes } from './node.ts';
import { statusRoutes, type StatusServices } from './status.ts';

export interface Services extends CaServices, StatusServices {
  readonly certname: string;
  readonly catalogs: Catalogs;
  readonly mounts: Mounts;
  readonly queryAllowlist: readonly string[];
}

export const allRoutes = (services: Services): Route[] => [
  ...catalogRoutes(services.catalogs, services.certname),
  ...fileRoutes(services.mounts),
  ...nodeRoutes(services.store, services.catalogs, services.environments, services.certname),
  ...bucketRoutes(services.store),
  ...encRoutes(services.store, services.catalogs),
  ...caRoutes(services),
  ...statusRoutes(services),
  ...pdbRoutes(services.store.queries, services.queryAllowlist),
];
