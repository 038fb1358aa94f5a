import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { startPostgres } from '../../../test/support/postgres.ts';
import { askerOf, fillFleet, SECRET } from './support/fleet.ts';

function suite(start: () => Promise<{ database: string; stop: () => unknown }>) {
  let ask: Awaited<ReturnType<typeof askerOf>>;
  let stop: () => unknown;
  beforeAll(async () => {
    const started = await start();
    stop = started.stop;
    ask = await askerOf(await fillFleet(started.database));
  });
  afterAll(async () => {
    await ask.close();
    await stop();
  });

  test.each([
    ['nodes', '', 'db1 web1 web2'],
    ['nodes', 'node_state = "inactive" and deactivated is not null and expired is null', 'gone'],
    ['nodes', 'latest_report_status != "failed"', 'web1'],
    ['nodes', 'report_timestamp >= "2030-01-02T12:00+01:00"', 'db1'],
    ['nodes', 'certname in ["web1", "gone"] or certname ~ "^d"', 'db1 web1'],
    ['nodes', 'resources { type = "Class" and title = "Web" } and !reports { status = "failed" }', 'web2'],
    ['nodes', 'certname in reports[certname] { order by end_time desc limit 1 }', 'db1'],
    ['inventory', 'facts.rack = 7', 'web1'],
    ['inventory', 'facts.load = 1', 'web1 web2'],
    ['inventory', 'facts.rack < 8', 'web1 web2'],
    ['inventory', 'facts.os.name in ["Rocky", 1]', 'db1'],
    ['inventory', 'facts.serial != 9007199254740993', 'db1 web1'],
    ['inventory', '!(facts.serial > 9007199254740992)', 'db1'],
    ['inventory', 'facts.owner is null', 'web2'],
    ['inventory', 'facts.teams = ["ops"]', 'web1'],
    ['inventory', 'facts.teams[0] = "web" and facts.teams.1 = "ops"', 'web1'],
    ['inventory', `facts.teams ~ '"web", "ops"'`, 'web1'],
    ['inventory', 'facts.disks.match("sd.").size > 15', 'web1'],
    ['inventory', 'facts.disks.match("sd.").size > 25', ''],
    ['inventory', String.raw`facts.odd."a.b" = 1 and facts.odd.80 = 3 and facts.odd."'; --" = 4`, 'web1'],
    ['facts', 'name = "rack" and value < 8', 'web1'],
    ['facts', 'name = "owner" and value ~ "(?i)^ZOË$|a.l"', 'db1 web1'],
    ['facts', 'name = "os" and value in facts[value] { certname = "web1" }', 'web1 web2'],
    ['facts', `value = "x' or 1=1 --" or name = "'); drop table nodes; --"`, ''],
    ['fact_contents', 'path = ["teams", 0]', 'web1 web2'],
    ['fact_contents', 'path = ["teams", "0"] or path = ["teams"]', ''],
    ['fact_contents', 'path ~> ["disk", ".*", "size"] and value > 25', 'web1'],
    ['resources', 'exported = true and tag = "KNOWN"', 'db1 web1 web2'],
    ['resources', 'tag ~ "^d"', 'db1'],
    ['resources', 'parameters.port = 80', 'web1'],
    ['resources', 'type = "Class" and parameters.groups[1] !~ "web"', 'db1'],
    ['edges', 'source_title = "Db" and relationship = "contains"', 'db1'],
    ['reports', 'latest_report? = true and events { new_value = ["1.2"] }', 'db1'],
    ['events', 'latest_report? = false and containment_path = "Web"', 'web1'],
    ['catalogs', 'environments { name = "production" }', 'db1 web1 web2'],
    ['package_inventory', '', ''],
  ])('%s { %s }', async (entity, filter, names) =>
    expect((await ask.values(`${entity}[certname] { ${filter} order by certname }`)).join(' ')).toBe(names),
  );

  test('a value keeps its type and every digit', async () =>
    expect(
      await ask.text('inventory[facts.load, facts.serial, facts.rack] { certname ~ "web" order by certname }'),
    ).toBe(
      '[{"facts.load":1.0,"facts.serial":null,"facts.rack":7},{"facts.load":1,"facts.serial":9007199254740993,"facts.rack":"7"}]',
    ));

  test('a key may hold any character', async () => {
    const query = JSON.stringify(['from', 'fact_contents', ['extract', 'value', ['=', 'path', ['odd', 'q"\\']]]]);
    expect(await ask.values(query)).toEqual([2]);
    expect(await ask.values('fact_contents[path] { name = "odd" order by value }')).toEqual(
      ['a.b', 'q"\\', '80', "'; --"].map((key) => ['odd', key]),
    );
  });

  test.each([
    ['nodes[count(), count(report_timestamp)] {}', [[3, 2]]],
    ['facts[avg(value), sum(value), min(value), max(value)] { name = "load" }', [[1.5, 4.5, 1, 2.5]]],
    ['facts[avg(value)] { name = "owner" }', [null]],
    ['facts[count()] { name in ["os", "load"] group by value order by count desc }', [2, 2, 1, 1]],
    [
      'inventory[facts.os.name, count()] { group by facts.os.name order by facts.os.name desc }',
      [
        ['Rocky', 1],
        ['Debian', 2],
      ],
    ],
    [
      'reports[to_string(start_time, "FMDay"), count()] { group by to_string order by count }',
      [
        ['Tuesday', 1],
        ['Wednesday', 2],
      ],
    ],
    ['events[max(timestamp)] {}', ['2030-01-02T11:00:00.250Z']],
    ['facts[value] { name in ["rack", "teams"] order by value }', [[], '7', 7, 12, ['web'], ['web', 'ops']]],
    ['nodes[certname] { order by latest_report_status desc offset 1 }', ['db1', 'web1']],
    [
      'fact_paths[path, type] { name = "load" order by type }',
      [
        [['load'], 'float'],
        [['load'], 'integer'],
      ],
    ],
  ])('%s', async (query, rows) => expect(await ask.values(query)).toEqual(rows));

  test('rows hold their children', async () => {
    const [run] = await ask.rows('reports { certname = "db1" }');
    expect(run).toMatchObject({
      resource_events: { data: [{ status: 'failure', new_value: ['1.2'], containing_class: 'Web' }] },
      logs: { data: [{ message: 'failed' }], href: `/pdb/query/v4/reports/${run.hash}/logs` },
      metrics: { data: expect.arrayContaining([{ category: 'time', name: 'total', value: 1.5 }]) },
    });
    const [catalog] = await ask.rows('catalogs { certname = "db1" }');
    expect(catalog.resources.data.map(({ title }) => title).toSorted()).toEqual(['/etc/secret', '/known/db1', 'Db']);
    expect(catalog.edges.data).toMatchObject([{ source_title: 'Db', target_type: 'File' }]);
    expect((await ask.rows('factsets { certname = "db1" }'))[0].facts.data).toContainEqual({ name: 'rack', value: 12 });
  });

  test('events are counted', async () => {
    const counting = { aggregate: false, summarizeBy: 'certname', filter: '[">", "successes", 0]' };
    expect(await ask.rows({ entity: 'events', counting })).toEqual([
      { subject_type: 'certname', subject: { title: 'web1' }, failures: 1, successes: 2, noops: 0, skips: 0 },
    ]);
    const lastBetween = ['2030-01-01', '2030-02-01'];
    expect(
      await ask.rows({ entity: 'events', lastBetween, counting: { aggregate: true, summarizeBy: 'certname' } }),
    ).toEqual([{ summarize_by: 'certname', failures: 1, successes: 1, noops: 0, skips: 0, total: 2 }]);
  });

  test('a Sensitive value is in no answer, and no filter finds it', async () => {
    const all = (await ask.text('catalogs {}')) + (await ask.text('resources {}'));
    expect(all).toContain('0600');
    expect(all).not.toContain(SECRET);
    for (const filter of [`parameters ~ "${SECRET}"`, 'parameters.content > ""', 'parameters.nested.key ~ "^h"']) {
      expect(await ask.rows(`resources { ${filter} }`)).toEqual([]);
    }
  });

  test('the deepest and widest queries that are allowed can be run', async () => {
    const nested = (times, wrap, inner): string => Array.from({ length: times }).reduce<string>(wrap, inner);
    const filter = nested(
      9,
      (inner) => `certname ~ "." and !(${inner})`,
      '!(facts.odd.1.2.3.4.5 = 1 or facts.teams ~ "ops")',
    );
    const deep = nested(16, (inner) => `inventory { ${inner} }`, filter);
    expect(await ask.values(`nodes[certname] { ${deep} order by certname }`)).toEqual(['web1']);
    const wide = Array.from({ length: 1000 }, (_, index) => `facts.rack = ${index + 8}`).join(' or ');
    expect(await ask.values(`inventory[certname] { ${wide} }`)).toEqual(['db1']);
    const names = Array.from({ length: 50_000 }, (_, index) => `"web${index + 2}"`).join();
    expect(await ask.values(`nodes[certname] { certname in [${names}] }`)).toEqual(['web2']);
  });
}

describe('on SQLite', () =>
  suite(async () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-queries-'));
    return { database: path.join(folder, 'store.sqlite3'), stop: () => fs.rmSync(folder, { recursive: true }) };
  }));

describeNeeding(['postgresql'], 'on PostgreSQL', () =>
  suite(async () => {
    const postgres = await startPostgres();
    return { database: postgres.createDatabase(), stop: () => postgres.stop() };
  }),
);
