import type { WaitingRoom } from '@bunraku/fleet/orders';
import { StaticCatalogs } from '../files/static-catalog.ts';
import type { Route } from '../http/route.ts';
import { pdbRoutes } from '../pdb/routes.ts';
import { bucketRoutes } from './bucket.ts';
import { caRoutes, type CaServices } from './ca.ts';
import { catalogV4Route } from './catalog-v4.ts';
import { catalogRoutes } from './catalog.ts';
import { classesRoute } from './classes.ts';
import { encRoutes } from './enc.ts';
import { fileRoutes, type FileServices } from './files.ts';
import { nodeRoutes, type NodeServices } from './node.ts';
import { orderRoutes } from './orders.ts';
import { statusRoutes, type StatusServices } from './status.ts';

export interface Services extends CaServices, FileServices, NodeServices, StatusServices {
  readonly queryAllowlist: readonly string[];
  readonly waitingRoom: WaitingRoom;
}

export const allRoutes = (services: Services): Route[] => [
  ...catalogRoutes(services.catalogs, new StaticCatalogs(services.mounts, services.tree), services.certname),
  catalogV4Route(services.catalogs, services.environments),
  classesRoute(services.catalogs, services.environments),
  ...fileRoutes(services),
  ...nodeRoutes(services),
  ...orderRoutes(services.store, services.waitingRoom),
  ...bucketRoutes(services.store),
  ...encRoutes(services.store, services.catalogs),
  ...caRoutes(services),
  ...statusRoutes(services),
  ...pdbRoutes(services.store.queries, services.queryAllowlist),
];
