import type { Catalogs } from '@bunraku/site/serving';
import { StaticCatalogs } from '../files/static-catalog.ts';
import type { Route } from '../http/route.ts';
import { pdbRoutes } from '../pdb/routes.ts';
import { bucketRoutes } from './bucket.ts';
import { caRoutes, type CaServices } from './ca.ts';
import { catalogRoutes } from './catalog.ts';
import { encRoutes } from './enc.ts';
import { fileRoutes, type FileServices } from './files.ts';
import { nodeRoutes } from './node.ts';
import { statusRoutes, type StatusServices } from './status.ts';

export interface Services extends CaServices, FileServices, StatusServices {
  readonly certname: string;
  readonly catalogs: Catalogs;
  readonly queryAllowlist: readonly string[];
}

export const allRoutes = (services: Services): Route[] => [
  ...catalogRoutes(services.catalogs, new StaticCatalogs(services.mounts, services.tree), services.certname),
  ...fileRoutes(services),
  ...nodeRoutes(services.store, services.catalogs, services.environments, services.certname),
  ...bucketRoutes(services.store),
  ...encRoutes(services.store, services.catalogs),
  ...caRoutes(services),
  ...statusRoutes(services),
  ...pdbRoutes(services.store.queries, services.queryAllowlist),
];
