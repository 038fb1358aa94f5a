import { expect, test } from 'vitest';
import { openStore } from '../../packages/store/src/index.ts';
import { saveFacts } from '../../packages/store/test/support/fixtures.ts';
import { fillFleet } from '../../packages/store/test/support/fleet.ts';
import { bunraku, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { site, startServer } from '../support/server.ts';

async function fleet(files = {}) {
  const root = site(files);
  await fillFleet(`${root}/var/store.sqlite3`);
  const command = (...words: string[]) => bunraku([...words, ...stateFlags(root)]);
  async function addNode(name: string, facts: object) {
    const store = await openStore(`${root}/var/store.sqlite3`);
    await saveFacts(store, name, JSON.stringify(facts));
    await store.close();
  }
  return { root, command, addNode };
}

const messages = (catalog) =>
  catalog.resources.filter(({ type }) => type === 'Notify').map(({ parameters }) => parameters.message);

test('query prints JSON, a table or CSV, in which text stays text', async () => {
  const { command, addNode } = await fleet();
  await addNode('x', { rack: -1, owner: '=1+"2"\u001b' });
  const query = 'inventory[certname, facts.rack, facts.owner] { certname != "web1" order by certname }';
  expect(JSON.parse((await command('query', query)).stdout)).toHaveLength(3);
  expect((await command('query', query, '--render-as', 'table')).stdout.split('\n')).toEqual([
    'certname  facts.rack  facts.owner',
    'db1       12          ana\\nlee',
    'web2      7           -',
    'x         -1          =1+"2"\\u{1b}',
    '3 rows',
    '',
  ]);
  expect((await command('query', query, '--render-as', 'csv')).stdout.split('\r\n')).toEqual([
    '"certname","facts.rack","facts.owner"',
    '"db1",12,"ana\nlee"',
    '"web2","7",',
    `"x",-1,"'=1+""2""\u001b"`,
    '',
  ]);
  expect(await command('query', 'nodes {')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('query:1:8'),
  });
});

test('explain names the query behind a value, and a wrong query fails the compile at its call', async () => {
  const { command } = await fleet({
    'manifests/site.pp': `$peers = puppetdb_query('nodes[certname] { certname ~ "^db" }').map |$row| { $row[certname] }
      class user { notify { 'peers': message => "to \${peers.join}" } notify { 'other': } }
      include user
      if $facts[rack] == 12 { puppetdb_query('nodes { colour = 1 }') }`,
  });
  const explained = (await command('explain', 'web1', 'Notify[peers]')).stdout;
  expect(explained).toMatch(
    /Queries\n +nodes\[certname\] \{ certname ~ "\^db" \} +1 row, seen in message .*site\.pp:1/,
  );
  expect((await command('explain', 'web1', 'Notify[other]')).stdout).not.toContain('Queries');
  expect((await command('compile', 'db1')).stderr).toMatch(
    /site\.pp:4.*'colour' is not a field of nodes \(line 1, column 9/,
  );
});

describeNeeding(['ruby'], 'in Ruby', () => {
  test('templates and functions see the store as it is now, also by way of PuppetDB’s terminus', async () => {
    const query = `['from', 'facts', ['extract', 'certname', ['~', 'value', '^1[0-9]+$']], ['order_by', ['certname']]]`;
    const define = (name: string, body: string) => `
      require 'puppet/util/puppetdb'
      Puppet::Functions.create_function(:${name}) { define_method(:${name}) { ${body} } }`;
    const { root, addNode } = await fleet({
      'manifests/site.pp': `[template('m/t.erb'), called(), direct(), over_http()].each |$at, $rows| {
        notify { "n\${at}": message => String($rows).regsubst('[^a-z0-9]|certname', '', 'G') } }`,
      'modules/m/templates/t.erb': `<%= scope.call_function('puppetdb_query', [${query}]) %>`,
      'modules/m/lib/puppet/functions/called.rb': define('called', `call_function('puppetdb_query', ${query})`),
      'modules/m/lib/puppet/functions/direct.rb': define('direct', `Puppet::Util::Puppetdb.query_puppetdb(${query})`),
      'modules/m/lib/puppet/functions/over_http.rb': define(
        'over_http',
        `url = URI(Puppet::Util::Puppetdb.config.server_urls.first)
        path = '/pdb/query/v4/facts' + URI.escape("?query=#{${query}[2].to_json}")
        JSON.parse(Puppet::Network::HttpPool.http_instance(url.host, url.port, true).get(path, {}).body).sort_by(&:values)`,
      ),
    });
    const server = await startServer(root, ['--workers', '1']);
    const compile = async () => messages((await server.catalog('localhost', { as: server.administrator })).json);
    expect(await compile()).toEqual(Array(4).fill('db1'));
    await addNode('new1', { rack: 15 });
    expect(await compile()).toEqual(Array(4).fill('db1new1'));
  });
});
