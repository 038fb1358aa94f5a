import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, machine, reportOf, site, startServer, type Server } from '../support/server.ts';

async function receiver(status = 200) {
  const posts: { url: string; headers: http.IncomingHttpHeaders; body: string }[] = [];
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      posts.push({ url: request.url!, headers: request.headers, body });
      response.writeHead(status).end();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { posts, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

const processor = (name: string, body: string) => ({
  [`modules/m/lib/puppet/reports/${name}.rb`]: `require 'puppet'
    Puppet::Reports.register_report(:${name}) do
      desc 'For a test'
      def process
        ${body}
      end
    end`,
});

const send = (server: Server, more: object = {}) =>
  server.call('PUT', '/puppet/v3/report/localhost?environment=production', {
    as: server.administrator,
    body: reportOf('localhost', more),
  });

const messages = (server: Server) => server.log().map(({ msg }) => msg as string);

test("a real run reaches a module's processor, http, log and the webhook, which is told no secret", async () => {
  const [upload, hook] = [await receiver(), await receiver(500)];
  const root = site({
    'manifests/site.pp': "notify { hello: } exec { '/bin/false hunter2': }",
    'modules/m/lib/puppet_x/m/where.rb': "module PuppetX; WHERE = File.join(Puppet[:confdir], 'seen.json'); end",
    ...processor(
      'seen',
      `require 'puppet_x/m/where'
       changed = resource_statuses['Notify[hello]']
       File.write(PuppetX::WHERE, {
         run: [host, status, environment, exit_status, time.class.name, metrics['resources']['failed']],
         resource: [changed.changed?, changed.resource_type, changed.events.first.status, changed.events.first.name.class.name],
         errors: logs.select { |log| log.level == :err }.map(&:source).uniq,
         summary: [raw_summary['resources']['failed'], summary[/Failed: \\d/]],
         forms: [to_yaml.lines.first.strip, JSON.parse(to_json)['logs'].size == logs.size]
       }.to_json)
       Puppet.notice("saw #{host}")`,
    ),
  });
  const flags = ['--reports', 'puppetdb,seen,http,log', '--reporturl', `http://me:pw@${upload.address}/upload`];
  const server = await startServer(root, [
    ...flags,
    '--autosign',
    'true',
    '--failure_webhook',
    `http://${hook.address}/T0KEN`,
  ]);
  expect((await machine('web', server).test()).status).toBe(6);

  await eventually(() => expect(messages(server).filter((each) => /saw web|seen failed/.test(each))).not.toEqual([]));
  expect(messages(server)).toContain('saw web');
  expect(JSON.parse(fs.readFileSync(`${root}/conf/seen.json`, 'utf8'))).toEqual({
    run: ['web', 'failed', 'production', 6, 'Time', 1],
    resource: [true, 'Notify', 'success', 'Symbol'],
    errors: expect.arrayContaining([expect.stringContaining('Exec[/bin/false hunter2]')]),
    summary: [1, 'Failed: 1'],
    forms: ['--- !ruby/object:Puppet::Transaction::Report', true],
  });
  await eventually(() => expect(server.log()).toContainEqual(expect.objectContaining({ node: 'web', msg: 'hello' })));
  await eventually(() => expect([upload.posts.length, hook.posts.length]).toEqual([1, 1]));
  expect(upload.posts[0]).toMatchObject({
    headers: { 'content-type': 'application/x-yaml', authorization: `Basic ${btoa('me:pw')}` },
    body: expect.stringMatching(/^--- !ruby\/object:Puppet::Transaction::Report\n(.*\n)*host: web\n/),
  });
  expect(JSON.parse(hook.posts[0]!.body)).toMatchObject({ node: 'web', status: 'failed', resources: { failed: 1 } });
  expect(hook.posts[0]!.body).not.toContain('hunter2');
  await eventually(() => expect(messages(server).join()).toContain('answered 500'));
  expect(server.lines.join()).not.toContain('T0KEN');

  await send(server);
  await server.stop();
  expect([upload.posts.length, hook.posts.length]).toEqual([2, 1]);
});

test('a server that stops names each report that a processor has not finished', async () => {
  const server = await startServer(site(processor('hangs', 'sleep')), ['--reports', 'hangs', '--drain_timeout', '0']);
  for (let sent = 0; sent < 6; sent++) expect((await send(server)).status).toBe(200);
  expect(await server.stop()).toBe(0);
  expect(messages(server).filter((each) => /hangs failed on the report .* is stopping/.test(each))).toHaveLength(6);
});

test('a processor that hangs, fails, dies or is missing loses no report, and holds up no other', async () => {
  const root = site({
    ...processor('hangs', 'sleep'),
    ...processor('fails', "raise 'broken'"),
    ...processor('dies', 'exit!'),
    ...processor('works', 'Puppet.notice("first #{configuration_version}")'),
  });
  const server = await startServer(root, ['--reports', 'hangs,fails,dies,absent,works', '--report_timeout', '5']);
  const logged = (pattern: RegExp) => eventually(() => expect(messages(server).join('\n')).toMatch(pattern));
  expect(messages(server).join()).toContain("no report processor 'absent'");
  expect((await send(server)).json).toEqual(['store', 'hangs', 'fails', 'dies', 'absent', 'works']);
  for (const pattern of [
    /first 1/,
    /fails failed.*broken/,
    /dies failed.*ended/,
    /absent failed/,
    /hangs failed.*time limit/,
  ]) {
    await logged(pattern);
  }
  server.deploy(processor('works', 'Puppet.notice("second #{configuration_version}")'));
  await send(server, { configuration_version: 2 });
  await logged(/second 2/);
  expect((await server.call('GET', '/pdb/query/v4/reports', { as: server.administrator })).json).toHaveLength(2);
});
