/** What would stop our server or our agent, found before the move. */
import fs from 'node:fs';
import path from 'node:path';
import { hostOf } from '@bunraku/agent';
import { checkCatalog } from '@bunraku/agent/survey';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { readOidNames } from '@bunraku/pki';
import { checkServerFiles } from '@bunraku/server';
import { DiagnosticError, problem, readSource, type Diagnostic, type Log } from '@bunraku/values';
import { runSettings } from '../run/run-settings.ts';
import { authConfFile } from '../server/auth-conf-file.ts';
import type { Installation } from './installation.ts';
import type { Plan } from './plan.ts';

async function refusalOf(check: () => unknown): Promise<Diagnostic[]> {
  try {
    await check();
    return [];
  } catch (error) {
    if (error instanceof DiagnosticError) return [error.diagnostic];
    throw error;
  }
}

/** The catalog that this machine's agent was last given. */
export function cachedCatalogFile(puppet: Installation): string | undefined {
  const settings = puppet.settings('agent');
  const file = path.join(settings.textOfAny('client_datadir'), 'catalog', `${settings.get('certname')}.json`);
  return fs.existsSync(file) ? file : undefined;
}

/** Whether each type and provider of that catalog can run here, with the plugins that Puppet synced. */
export const agentObstacles = (
  file: string,
  puppet: Installation,
  plan: Plan,
  scratch: string,
  log: Log,
): Promise<Diagnostic[]> =>
  refusalOf(async () => {
    const surroundings = { facts: plan.facts, libraries: [puppet.settings('agent').get('libdir')], files: {} };
    const host = hostOf(runSettings(plan.settings('agent').with({ vardir: scratch }), 'agent'), surroundings);
    await checkCatalog(catalogFromJson(readSource(file)), host, log).catch((error: unknown) => {
      throw error instanceof DiagnosticError ? error.locate({ file }) : error;
    });
  });

export async function serverObstacles(puppet: Installation, plan: Plan): Promise<Diagnostic[]> {
  const settings = plan.settings('server');
  const authority = await refusalOf(() => {
    if (puppet.server!.hasAuthority || settings.isSet('database')) return;
    throw problem('no-authority', 'This server leaves certificates to another, and ours all share one CA', {
      hint: "Import on the CA's machine first, into PostgreSQL, and give the same --database here.",
    });
  });
  const files = await refusalOf(async () =>
    checkServerFiles({
      authConf: authConfFile(settings, () => {}),
      fileServerConf: settings.get('fileserverconfig'),
      oidNames: await readOidNames(settings.get('trusted_oid_mapping_file')),
    }),
  );
  return [...authority, ...files];
}
