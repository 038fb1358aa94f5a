import { Hash, Sensitive } from '@bunraku/values';
import { openStore } from '../../src/index.ts';
import { answer, connectTo } from '../../src/query/answer.ts';
import { applied, catalogOf, publish, report, resource, saveFacts } from './fixtures.ts';

export const SECRET = 'hunter2';

const FACTS = {
  web1: String.raw`{"os":{"name":"Debian","major":12},"rack":7,"load":1.0,"teams":["web","ops"],"owner":"Zoë",
    "disks":{"sda":{"size":10},"sdb":{"size":20},"nvme0":{"size":30}},"odd":{"a.b":1,"q\"\\":2,"80":3,"'; --":4}}`,
  web2: '{"os":{"major":12,"name":"Debian"},"rack":"7","load":1,"teams":["web"],"owner":null,"serial":9007199254740993}',
  db1: '{"os":{"name":"Rocky","major":9},"rack":12,"load":2.5,"teams":[],"owner":"ana\\nlee","serial":9007199254740992}',
  gone: '{"os":{"name":"Debian","major":10},"rack":1}',
};

function run(time: string, status: string, events: object[]) {
  const place = {
    resource_type: 'Package',
    title: 'nginx',
    containment_path: ['Stage[main]', 'Web', 'Package[nginx]'],
  };
  const resource_statuses = {
    'Package[nginx]': {
      ...place,
      out_of_sync: true,
      events: events.map((event) => ({ property: 'ensure', time, ...event })),
    },
  };
  return { time, status, resource_statuses, logs: [{ level: 'notice', message: status, time }] };
}

/** Three nodes and one that is deactivated. */
export async function fillFleet(database: string) {
  const store = await openStore(database);
  for (const [node, values] of Object.entries(FACTS)) {
    await saveFacts(store, node, values);
    const role = node === 'db1' ? 'Db' : 'Web';
    const resources = [
      applied(
        role,
        ['class', role.toLowerCase()],
        { port: node === 'web1' ? 80 : '80', groups: ['adm', node] },
        'Class',
      ),
      {
        ...applied('/etc/secret', ['file'], {
          mode: '0600',
          content: SECRET,
          nested: Hash.of({ key: new Sensitive(SECRET) }),
        }),
        sensitiveParameters: ['content'],
      },
    ];
    const edges = [{ source: `Class[${role}]`, target: 'File[/etc/secret]' }];
    await publish(store, node, [resource(`/known/${node}`, ['known'])], {
      catalog: catalogOf(node, resources, { edges }),
    });
  }
  const failure = { status: 'failure', previous_value: 'absent', desired_value: ['1.2'] };
  const success = { status: 'success', previous_value: 'absent', desired_value: 'present' };
  await report(store, 'web1', run('2030-01-01T10:00:00Z', 'failed', [failure]));
  await report(store, 'web1', run('2030-01-02T10:00:00Z', 'changed', [success, { ...success, property: 'mark' }]));
  await report(store, 'db1', run('2030-01-02T11:00:00.250Z', 'failed', [failure]));
  await store.nodes.deactivate('gone');
  await store.close();
  return store.location;
}

/** Asks on this thread, without a helper's process. */
export async function askerOf(location) {
  const connection = await connectTo(location);
  async function text(request) {
    const parts = answer(connection, typeof request === 'string' ? { query: request } : request, 60);
    const rows: string[] = [];
    for (;;) {
      const { value, done } = await parts.next();
      if (Array.isArray(value)) rows.push(...value);
      if (done) return `[${rows.join()}]`;
    }
  }
  const rows = async (request) => JSON.parse(await text(request));
  /** Each row as its values, or as its only one. */
  const values = async (request) =>
    (await rows(request)).map(Object.values).map((row) => (row.length === 1 ? row[0] : row));
  return { text, rows, values, close: () => connection.close() };
}
