/** The run of a node that is up to date, as Puppet 7's agent makes it. */
import { randomUUID } from 'node:crypto';
import type { Agents } from './client.ts';
import type { WireCatalog } from './site.ts';

const IGNORED = 'ignore=.svn&ignore=CVS&ignore=.git&ignore=.hg';
const PLUGIN_REQUESTS = [
  'plugins?recurse=false&links=manage&source_permissions=ignore',
  `pluginfacts?recurse=true&max_files=-1&${IGNORED}&links=follow&source_permissions=use`,
  `plugins?recurse=true&max_files=-1&${IGNORED}&links=follow&source_permissions=ignore`,
].map((query) => `/puppet/v3/file_metadatas/${query}&checksum_type=sha256&environment=production`);

const PHASES = [
  'plugin_sync',
  'fact_generation',
  'convert_catalog',
  'config_retrieval',
  'transaction_evaluation',
  'catalog_application',
  'total',
];
const COUNTS = [
  'skipped',
  'failed',
  'failed_to_restart',
  'restarted',
  'changed',
  'out_of_sync',
  'scheduled',
  'corrective_change',
];

/** As Puppet 7 reports a run that changed nothing: with a status for every resource. */
function unchangedStatuses({ resources }: WireCatalog): string {
  const statuses = resources.map(({ type, title, file, line, tags }, index) => {
    const resource = `${type}[${title}]`;
    const status = {
      title,
      file,
      line,
      resource,
      resource_type: type,
      containment_path: ['Stage[main]', resource],
      evaluation_time: Math.random() / 100,
      tags,
      time: new Date(Date.now() + 7 * index).toISOString(),
      ...Object.fromEntries(
        ['failed', 'failed_to_restart', 'changed', 'out_of_sync', 'skipped', 'corrective_change'].map((flag) => [
          flag,
          false,
        ]),
      ),
      change_count: 0,
      out_of_sync_count: 0,
      events: [],
    };
    return [resource, status];
  });
  return JSON.stringify(Object.fromEntries(statuses));
}

function metricGroup(name: string, values: readonly (readonly [string, number])[]): [string, object] {
  const labelOf = (key: string): string => key[0]!.toUpperCase() + key.slice(1).replaceAll('_', ' ');
  return [name, { name, label: labelOf(name), values: values.map(([key, value]) => [key, labelOf(key), value]) }];
}

/** Makes reports of that catalog, each with times and UUIDs of its own. */
export function unchangedReports(catalog: WireCatalog): (host: string, withStatuses?: boolean) => string {
  const statuses = unchangedStatuses(catalog);
  const timed = [...new Set(catalog.resources.map(({ type }) => type.toLowerCase()))].filter(
    (type) => !type.includes('::'),
  );
  const zeros = (names: readonly string[]): [string, number][] => names.map((name) => [name, 0]);
  return (host, withStatuses = true) => {
    const time = new Date().toISOString().replace('Z', `${String(Math.random()).slice(2, 8)}+00:00`);
    const message = `Applied catalog in ${(10 * Math.random()).toFixed(2)} seconds`;
    const outline = {
      host,
      time,
      configuration_version: Math.floor(Date.now() / 1000),
      transaction_uuid: randomUUID(),
      report_format: 12,
      puppet_version: '7.23.0',
      status: 'unchanged',
      transaction_completed: true,
      noop: false,
      noop_pending: false,
      environment: 'production',
      logs: [{ level: 'notice', message, source: 'Puppet', tags: ['notice'], time, file: null, line: null }],
      metrics: Object.fromEntries([
        metricGroup('resources', [['total', catalog.resources.length], ...zeros(COUNTS)]),
        metricGroup(
          'time',
          [...timed, ...PHASES].map((name) => [name, Math.random()]),
        ),
        metricGroup('changes', zeros(['total'])),
        metricGroup('events', zeros(['total', 'failure', 'success'])),
      ]),
      corrective_change: false,
      catalog_uuid: randomUUID(),
      cached_catalog_status: 'not_used',
    };
    return `${JSON.stringify(outline).slice(0, -1)},"resource_statuses":${withStatuses ? statuses : '{}'}}`;
  };
}

/** Three listings of plugins, a catalog and a report, on one connection. Gives the bytes that crossed it. */
export function wholeRun(agents: Agents, node: string, report: string, port?: number): Promise<number> {
  return agents.connect(
    node,
    async (connection) => {
      const replies = [];
      for (const path of PLUGIN_REQUESTS) replies.push(await connection.ask('GET', path));
      replies.push(await agents.askForCatalog(connection, node));
      replies.push(await connection.ask('PUT', `/puppet/v3/report/${node}?environment=production`, report));
      return replies.reduce((sum, reply) => sum + reply.wireBytes, 0);
    },
    port,
  );
}
