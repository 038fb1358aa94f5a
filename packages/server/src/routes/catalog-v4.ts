/** The catalog of any node, for tools that compare catalogs. */
import { checkCertname } from '@bunraku/pki';
import type { Catalogs } from '@bunraku/site/serving';
import { LOG_LEVELS, type LogEntry } from '@bunraku/values';
import type { Environments } from '../environments.ts';
import { blamingClient } from '../http/http-error.ts';
import { Parameters } from '../http/parameters.ts';
import { jsonText, textBody, type Route } from '../http/route.ts';
import { failedCompile } from './catalog.ts';

const MAX_BODY_BYTES = 16 * 2 ** 20;

function logToWire({ level, message, source = 'Puppet', diagnostic }: LogEntry): object {
  const { file = null, line = null } = diagnostic?.place ?? {};
  return { level, message, source, tags: [level], time: new Date().toISOString(), file, line };
}

export const catalogV4Route = (catalogs: Catalogs, environments: Environments): Route => ({
  method: 'post',
  path: '/puppet/v4/catalog',
  access: 'administrator',
  stock: 'closes',
  maxBodyBytes: MAX_BODY_BYTES,
  async handle(call) {
    const { request, capturesLogs, logLevel } = await blamingClient(['bad-catalog-request'], () =>
      catalogs.readOnBehalf(textBody(call)),
    );
    const { node } = request;
    const named = { environment: request.environment, log_level: logLevel };
    const parameters = new Parameters(new URLSearchParams(named).toString());
    const least = LOG_LEVELS.indexOf(parameters.oneOf('log_level', ['info', 'debug', 'warning', 'err']));
    await blamingClient('all', () => checkCertname(node));
    await environments.requested(parameters.environment(), node);

    const { catalog, logs } = await catalogs
      .requestOnBehalf({ ...request, signal: call.signal })
      .catch(failedCompile(node));
    const shown = logs.filter(({ level }) => LOG_LEVELS.indexOf(level) >= least).map(logToWire);
    return jsonText(`{"catalog":${catalog}${capturesLogs ? `,"logs":${JSON.stringify(shown)}` : ''}}`);
  },
});
