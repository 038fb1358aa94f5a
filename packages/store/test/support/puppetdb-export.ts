import path from 'node:path';
import { create } from 'tar';
import { scratch } from '../../../../test/support/scratch.ts';

export const METADATA = { command_versions: { replace_catalog: 9, store_report: 8, replace_facts: 5 } };

export const onDay = (day: number) => new Date(Date.UTC(2024, 0, day)).toISOString();

/** The entries that PuppetDB exports of a node whose last run, which failed, was on that day. */
export function nodeEntries(certname: string, day: number): Record<string, any> {
  const heading = { certname, environment: 'production', producer: 'puppet', producer_timestamp: onDay(day) };
  const [base, service] = [
    { type: 'Class', title: 'Base' },
    { type: 'Service', title: 'ntp' },
  ];
  const event = (property: string) => ({
    resource_type: 'Service',
    resource_title: 'ntp',
    skipped: false,
    timestamp: onDay(day),
    events: [
      { property, status: 'failure', message: `No ${property}`, timestamp: onDay(day), old_value: 1, new_value: [2] },
    ],
  });
  const report = (on: number, status: string, resources: object[]) => ({
    ...heading,
    producer_timestamp: onDay(on),
    start_time: onDay(on),
    end_time: onDay(on),
    transaction_uuid: `00000000-0000-4000-8000-${String(on).padStart(12, '0')}`,
    status,
    resources,
    logs: [{ level: 'err', message: 'Dependency \x1b[2Jfailed', source: 'Puppet' }],
    metrics: [{ category: 'resources', name: 'total', value: 2 }],
  });
  return {
    [`catalogs/${certname}-1.json`]: {
      ...heading,
      version: `day ${day}`,
      resources: [
        { ...base, tags: ['class'], exported: false, parameters: {} },
        { ...service, tags: ['service'], exported: false, file: '/site.pp', line: 2, parameters: { enable: true } },
        { type: 'File', title: `/${certname}/${day}`, tags: ['peer'], exported: true, parameters: { mode: '0644' } },
      ],
      edges: [{ source: base, target: service, relationship: 'contains' }],
    },
    [`reports/${certname}-2.json`]: report(day, 'failed', [event('ensure'), event('enable')]),
    [`reports/${certname}-1.json`]: report(day - 1, 'unchanged', []),
    [`facts/${certname}.json`]: { ...heading, values: { os: { name: 'Debian' }, day, trusted: { certname } } },
  };
}

/** An entry that is text is written as it is. */
export function archiveOf(entries: Record<string, unknown>, gzip = true) {
  const all = Object.entries({ 'export-metadata.json': METADATA, ...entries }).filter(
    ([, entry]) => entry !== undefined,
  );
  const files = all.map(([name, entry]) => [
    `puppetdb-bak/${name}`,
    typeof entry === 'string' ? entry : JSON.stringify(entry),
  ]);
  const cwd = scratch(Object.fromEntries(files));
  const file = path.join(cwd, 'export.tar.gz');
  create(
    { file, cwd, gzip, sync: true },
    files.map(([name]) => name),
  );
  return file;
}
