import type { Environments } from '../environments.ts';
import { json, NO_CONTENT, text, type Route } from '../http/route.ts';
import type { Telemetry } from '../telemetry.ts';

export interface StatusServices {
  readonly environments: Environments;
  readonly environmentpath: readonly string[];
  readonly telemetry: Telemetry;
  /** False while the store cannot be reached, so that agents and load balancers go elsewhere. */
  isHealthy(): Promise<boolean>;
}

/** What the server says of itself. */
export function statusRoutes(services: StatusServices): Route[] {
  const { environments, environmentpath, telemetry } = services;
  const health = async (): Promise<[state: string, status: number]> =>
    (await services.isHealthy()) ? ['running', 200] : ['error', 503];
  return [
    {
      method: 'get',
      path: '/status/v1/simple{/:service}',
      access: 'anyone',
      handle: async () => text(...(await health())),
    },
    {
      method: 'get',
      path: '/status/v1/services',
      access: 'anyone',
      async handle() {
        const [state, status] = await health();
        return { ...json({ server: { service_name: 'server', state } }), status };
      },
    },
    {
      method: 'get',
      path: '/metrics',
      access: 'any-certificate',
      handle: async () => ({ type: telemetry.registry.contentType, body: await telemetry.scrape() }),
    },
    {
      method: 'get',
      path: '/puppet/v3/environments',
      access: 'any-certificate',
      handle() {
        const entries = environments.all().map(({ name, modulepath, manifest, configVersion = '' }) => {
          const settings = { modulepath, manifest, environment_timeout: 0, config_version: configVersion };
          return [name, { settings }] as const;
        });
        return json({
          search_paths: environmentpath.map((folder) => `file://${folder}`),
          environments: Object.fromEntries(entries),
        });
      },
    },
    // Deployment hooks call this. Workers notice changed code by themselves, so there is nothing to flush.
    {
      method: 'delete',
      path: '/puppet-admin-api/v1/environment-cache',
      access: 'administrator',
      widest: 'anyone',
      stock: 'omits',
      handle: () => NO_CONTENT,
    },
  ];
}
