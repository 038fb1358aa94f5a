import fs from 'node:fs';
import { AccessRules } from './access/access-rules.ts';
import { readAuthConf } from './access/auth-conf.ts';
import { readFileServerConf } from './files/mounts.ts';
import { allRoutes, type Services } from './routes/index.ts';
import type { ServerSettings } from './server.ts';

/** Enough to list the routes and who may call each, since only their handlers use a service. */
const NO_SERVICES = { store: {}, queryAllowlist: [] } as unknown as Services;

/** Throws whatever in the access rules and the mounts would stop a server from starting. */
export function checkServerFiles({
  authConf,
  fileServerConf,
  oidNames,
}: Pick<ServerSettings, 'authConf' | 'fileServerConf' | 'oidNames'>): AccessRules | undefined {
  if (fs.existsSync(fileServerConf)) readFileServerConf(fileServerConf);
  return authConf === undefined ? undefined : new AccessRules(readAuthConf(authConf, oidNames), allRoutes(NO_SERVICES));
}
