import fs from 'node:fs';
import { expect, test } from 'vitest';
import { OWN_PROCESSES, run, stateFlags } from '../support/cli.ts';
import { describeNeeding, PUPPET_8 } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { site, startServer, titles } from '../support/server.ts';

describeNeeding(['puppet', 'newerModules'], "Debian's puppet agent", () => {
  test.each([
    { version: 7, env: process.env, told: '7.34.0' },
    { version: 8, env: PUPPET_8, told: '8.10.0' },
  ])(
    'of version $version enrols, syncs plugins, converges, reports, is silent the second time, and keeps its exports under noop',
    { timeout: 600_000 },
    async ({ env, told }) => {
      const out = scratch({ motd: 'old' });
      const root = site({
        'manifests/site.pp': 'Notify <<| |>>',
        '../staging/manifests/site.pp': `
        @@notify { "noop \${clientnoop}": }
        filebucket { 'main': path => false }
        file { '${out}/motd': content => "\${facts[colour]} \${facts[rack]} \${trusted[extensions][pp_role]} \${environment}", backup => 'main' }
        file { '${out}/tree': source => 'puppet:///modules/m/tree', recurse => true }
        file { '${out}/one': source => ['puppet:///modules/m/absent', 'puppet:///modules/m/tree/b c+d'] }
        file { '${out}/told': content => $serverversion }
        file { '${out}/secret': content => Sensitive('hush') }
        file { '${out}/deferred': content => Deferred('join', [['a', 'b'], '-']) }`,
        '../staging/modules/m/files/tree/b c+d': 'served',
        '../staging/modules/m/facts.d/rack.sh': '#!/bin/sh\necho rack=r7\n',
        '../staging/modules/m/lib/facter/colour.rb': "Facter.add(:colour) { setcode { 'a b+é' } }",
      });
      const server = await startServer(root, ['--autosign', 'true']);
      await server.call('PUT', '/enc/v1/nodes/stock', { as: server.administrator, body: 'environment: staging' });
      const home = scratch({ 'conf/csr_attributes.yaml': 'extension_requests: { pp_role: web }' });
      const agent = async (...flags: string[]) => {
        const { status, stdout, stderr } = await run(
          [
            ...OWN_PROCESSES,
            'puppet',
            'agent',
            '--test',
            '--color=false',
            ...flags,
            ...stateFlags(home),
            '--publicdir',
            `${home}/public`,
            '--rundir',
            `${home}/run`,
            '--logdir',
            `${home}/log`,
            '--codedir',
            `${home}/code`,
            '--server',
            'localhost',
            '--serverport',
            String(server.port),
            '--certname',
            'stock',
            '--keylength',
            '2048',
          ],
          { env },
        );
        return { status, stdout, problems: stderr.match(/^(Error|Warning): .*/gm) ?? [] };
      };

      expect(await agent()).toMatchObject({ status: 2, problems: [] });
      const contents = ['motd', 'tree/b c+d', 'one', 'secret', 'deferred', 'told'].map((name) =>
        fs.readFileSync(`${out}/${name}`, 'utf8'),
      );
      expect(contents).toEqual(['a b+é r7 web staging', 'served', 'served', 'hush', 'a-b', told]);

      const second = await agent();
      expect(second).toMatchObject({ status: 0, problems: [] });
      expect(second.stdout.match(/^Notice: (?!Requesting catalog|Catalog compiled by).*/gm)).toEqual([
        expect.stringContaining('Applied catalog'),
      ]);
      expect((await server.command('node', 'list')).stdout).toMatch(/^stock .*unchanged/m);
      const stored = server.log().filter(({ method, path }) => method === 'PUT' && path.startsWith('/puppet/v3/'));
      expect(stored.map(({ path, status }) => `${path.split('/')[3]} ${status}`)).toEqual([
        'file_bucket_file 200',
        'report 200',
        'report 200',
      ]);

      expect(await agent('--noop')).toMatchObject({ status: 0, problems: [] });
      const collector = await server.catalog('localhost', { as: server.administrator });
      expect(titles(collector.json, 'Notify')).toEqual(['noop false']);
    },
  );
});
