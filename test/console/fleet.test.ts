import { expect, test } from 'vitest';
import { openStore, type Store } from '../../packages/store/src/index.ts';
import { onBothDatabases } from '../../packages/store/test/support/databases.ts';
import { applied, catalogOf, publish, report, resource } from '../../packages/store/test/support/fixtures.ts';
import { describeNeeding } from '../support/needs.ts';
import { site, startServer } from '../support/server.ts';
import { SECRET, signIn } from './browser.ts';

const WEB = Array.from({ length: 24 }, (_, index) => `web${String(index).padStart(2, '0')}`);
const [OLD, NEW] = ['5f0c1d2e3a4b-91b2c3d4e5f6', '7a8b9c0d1e2f-a1b2c3d4e5f6'];
const log = (level: string, message: string) => ({ level, message, source: 'Puppet' });

async function addNodes(store: Store) {
  const add = (node: string, values: object, resources: any[], exports: any[] = [], collected: object[] = []) =>
    publish(store, node, exports, {
      catalog: catalogOf(node, resources, { codeId: OLD }),
      facts: JSON.stringify({ name: node, values }),
      collected,
    });
  const odd = {
    site: 'Москва',
    note: '=1+1',
    serial: '007',
    'a.b': { 'eth0.1': 'up' },
    db: { password: `${SECRET}2` },
  };
  await add('db', { ...odd, os: { family: 'RedHat' } }, [applied('/srv/ÉTÉ*')], [resource('ΚΌΣΜΟΣ', [], {}, 'Host')]);
  for (const [index, node] of [...WEB, 'gone'].entries()) {
    const facts = { site: index < 4 ? 'north' : 'south', os: { family: 'Debian' } };
    const resources = [
      applied('Web::Vhost', [], {}, 'Class'),
      applied('/x', [], { content: `${SECRET}3`, mode: '0644' }),
    ];
    await add(node, facts, resources, [], [{ exporter: 'db', type: 'Host', title: 'ΚΌΣΜΟΣ' }]);
    const logs = [log('err', `Could not retrieve catalog: no route for ${node} to https://me:${SECRET}4@example.com`)];
    await report(store, node, index < 3 ? { status: 'failed', logs } : { metrics: {} });
  }
  await store.nodes.deactivate('gone');
  const chatter = Array.from({ length: 2100 }, (_, line) => log('info', `line ${line}`));
  const logs = [log('notice', `${'long '.repeat(200)}tail`), ...chatter, log('err', 'the last \u202ewords')];
  await report(store, 'db', { logs, metrics: {} });
}

async function addRollout(store: Store) {
  const [environment, actor] = ['production', 'root@build'];
  for (const id of [OLD, NEW]) await store.deploys.add({ environment, id, recipe: '{"modules":[]}', builtBy: actor });
  await store.deploys.switch({ environment, from: null, to: OLD, actor, kind: 'deploy', detail: OLD });
  const rules = { width: 1, answerSeconds: 1, staleSeconds: 1, keep: 5, check: { command: `${SECRET}5`, folder: '/' } };
  const nodes = WEB.map((node, index) => ({ node, stage: index === 0 ? 1 : 2, notes: '{}' }));
  const id = await store.rollouts.start({ environment, from: OLD, to: NEW, actor, stages: 2, rules, nodes });
  const leftovers = [{ resource: 'Exec[migrate]', outcome: 'ran', reason: 'the command has already run' }] as const;
  await store.steering.move((await store.rollouts.get(id))!, {
    state: 'turned-back',
    stage: 1,
    reason: 'web00 failed',
    isSettled: true,
    nodes: nodes.map((node) =>
      node.stage === 1
        ? { ...node, state: 'rolled-back', detail: 'Service[web] failed', leftovers, orderId: null }
        : { ...node, state: 'untouched', detail: null, leftovers: [], orderId: null },
    ),
    placed: [],
    withdrawn: [],
  });
  const condition = { disabled: 'for repairs', held: 2, rolledBack: { complete: false } } as any;
  await store.orders.exchange('web23', { condition, listens: true });
}

describeNeeding(['chromium'], 'the console in Chromium', () =>
  onBothDatabases((fresh) => {
    test('answers questions about the fleet', { timeout: 900_000 }, async () => {
      const database = fresh();
      const store = await openStore(database);
      await addNodes(store);
      await addRollout(store);
      await store.close();
      const server = await startServer(site(), ['--database', database]);
      const { page, open, get, look, follow, search, column, nodes, tabTo, enter } = await signIn(server);
      const section = (name: string) => follow(name, page.getByRole('banner'));
      const rows = async (address: string, q: string) => {
        const { status, text, json } = await get(`${address}?format=json&q=${encodeURIComponent(q)}`);
        expect.soft(status, text).toBe(200);
        return json.rows;
      };

      const searches = {
        ' SITE = North ': WEB.slice(0, 4),
        'site=мОСКВА': ['db'],
        'OS.Family=debian': WEB,
        '"a.b"."eth0.1"=up': ['db'],
        'nothing=here': [],
        'certname = "db"': ['db'],
        'class:web::vhost': WEB,
        'File[/x]': WEB,
        "file['/X']": WEB,
        'File[/srv/été*]': ['db'],
        'File[/srv/*]': [],
        'facts.site = "north" and certname ~ "3$"': ['web03'],
        'latest_report_status = "failed"': WEB.slice(0, 3),
        'resources { title = "/srv/ÉTÉ*" }': ['db'],
        ' WEB2 ': WEB.slice(20),
      };
      for (const [q, names] of Object.entries(searches)) {
        expect
          .soft(
            (await rows('', q))?.map(({ name }: any) => name),
            q,
          )
          .toEqual(names);
      }
      await search('facts.site ~');
      expect(await look('bad-search')).toContain('Not answered');

      await section('Facts');
      await look('facts');
      await follow('os');
      await follow('os.family');
      expect(await look('fact')).toMatch(/Nodes by value\s+Debian\s+24\s+RedHat\s+1/);
      await follow('RedHat');
      expect(await nodes()).toEqual(['db']);
      await page.getByRole('textbox', { name: 'Facts as columns' }).fill('site, note, serial, db');
      await enter();
      expect(await look('columns')).toContain('Москва');
      const csv = await get(`${new URL(page.url()).search}&format=csv`);
      expect(csv.text).toMatch(
        /"site","note","serial","db"\r\n"db",.*,"Москва","'=1\+1","007","{""password"":""\[redacted\]""}"\r\n$/,
      );
      expect((await get('facts/db.password')).status).toBe(400);

      await section('Classes');
      expect(await look('classes')).toMatch(/web::vhost\s+24/);
      await section('Resources');
      await search("file['/x']");
      expect(await look('resources')).toMatch(/File\[\/x\]\s+24/);
      await follow('compare');
      expect(await look('query')).toMatch(/Rows: 24[^]*"content": "\[withheld\]", "mode": "0644"/);
      await tabTo(page.getByRole('textbox', { name: 'Columns' }));
      await page.keyboard.type('certname parameters.mode');
      await enter();
      expect(await page.locator('th').allInnerTexts()).toEqual(['certname', 'parameters.mode']);
      expect(await rows('query', 'nodes[certname] { order by certname limit 2 offset 1 }')).toEqual([
        { certname: 'web00' },
        { certname: 'web01' },
      ]);
      for (const q of [
        'inventory {}',
        'factsets {}',
        'facts {}',
        'fact_contents {}',
        'inventory[facts.db.password] {}',
      ]) {
        const text = JSON.stringify(await rows('query', q));
        expect.soft(text, q).toContain('[redacted]');
        expect.soft(text, q).not.toContain(SECRET);
      }

      await section('Changes');
      expect(await look('causes')).toMatch(/The run as a whole\s+Could not retrieve catalog/);
      await follow('3');
      expect(await column(2)).toEqual(WEB.slice(0, 3));

      await section('Exports');
      await search('κόσμος');
      await look('exports');
      await follow('4 more');
      expect(await column(1)).toEqual(WEB);
      await open('', { page: '9' });
      expect(await nodes()).toHaveLength(26);

      await follow('db');
      await follow(/^\d{4}-/);
      const long = await look('long');
      expect(long.split('\nLog\n')[1]).toContain('the last \\u{202e}words');
      expect(long).not.toContain('tail');
      await tabTo(page.locator('summary'));
      await page.keyboard.press('Enter');
      expect(await page.locator('details').innerText()).toContain('tail');

      await open('nodes/web23');
      expect(await look('conditions')).toMatch(
        new RegExp(`Disabled Held Partly rolled back[^]*Code version\\s+${OLD}[^]*for repairs[^]*2 resources`),
      );
      await follow(OLD);
      expect(await look('versions')).toMatch(new RegExp(`${OLD} Live\\s+root@build`));
      await follow('25');
      expect(await nodes()).toHaveLength(25);
      await section('Deploys');
      expect(await look('deploys')).toMatch(/Turned back[^]*root@build\s+deploy production/);
      await follow('Rollout 1 of production');
      expect(await look('rollout')).toMatch(
        /Why it stopped\s+web00 failed[^]*1 of 1\s+1 rolled back[^]*0 of 23\s+23 untouched[^]*Service\[web\] failed\s+Not undone: Exec\[migrate\]/,
      );

      expect((await open('nodes/nobody'))?.status()).toBe(404);
      await look('not-found');
      await section('Nodes');
      await look('fleet');
    });
  }),
);
