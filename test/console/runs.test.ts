import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { onBothDatabases } from '../../packages/store/test/support/databases.ts';
import { OWN_PROCESSES, run, stateFlags } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { machine, site, startServer, type Server } from '../support/server.ts';
import { HTML, SECRET, signIn } from './browser.ts';

const manifest = (out: string, port: number) => `
  $home = "${out}/\${trusted['hostname']}"
  class base { file { $home: ensure => directory } }
  class web::vhost (String $password) {
    file { "\${home}/site.conf": content => "server web\\nlisten ${port}\\n" }
    ~> exec { 'reload': command => '/bin/echo reloading', refreshonly => true }
    exec { 'upgrade': command => '/bin/echo upgrading', unless => '/usr/bin/test ${port} = 80' }
    file {
      "\${home}/named": content => "\${password} ${port}";
      "\${home}/sealed": content => "\${lookup('word').upcase.downcase} ${port}";
      "\${home}/marked": content => Sensitive("${SECRET}-marked ${port}");
    }
    @@file { "${out}/backend-\${trusted['hostname']}": content => Sensitive($password), tag => 'backend' }
  }
  class balancer { File <<| tag == 'backend' |>> }
  class database {
    notify { $facts['motd']: } ~> exec { 'restart': command => '/bin/false', refreshonly => true }
    -> file { "\${home}/ready": ensure => file }
  }
  node /^lb/ { include balancer }
  node default {}`;

const classifier = (brokenNodes: string) => `
  parameters: { site: north, bypass: lane, dbpass: ${SECRET}-variable }
  groups:
    - { name: web, match: { name: 'web*' }, classes: { base: {}, web::vhost: { password: ${SECRET}-named } } }
    - { name: databases, match: { name: 'db*' }, classes: [base, database] }
    - { name: broken, match: { name: '${brokenNodes}' }, classes: [misspelt] }`;

function eyamlFiles() {
  const cwd = scratch();
  const openssl = (words: string, input = '') =>
    execFileSync('openssl', words.split(' '), { cwd, input, stdio: 'pipe' });
  openssl('req -x509 -newkey rsa:2048 -nodes -subj /CN=a -keyout key.pem -out cert.pem');
  const sealed = openssl('smime -encrypt -aes256 -binary -outform DER cert.pem', `${SECRET}-sealed`).toString('base64');
  const options = { pkcs7_private_key: path.join(cwd, 'key.pem') };
  const hierarchy = [{ name: 'a', lookup_key: 'eyaml_lookup_key', path: 'common.eyaml', options }];
  return { 'hiera.yaml': JSON.stringify({ version: 5, hierarchy }), 'data/common.eyaml': `word: ENC[PKCS7,${sealed}]` };
}

function puppetAgent(certname: string, server: Server) {
  const home = scratch();
  const folders = ['public', 'run', 'log', 'code'].flatMap((name) => [`--${name}dir`, path.join(home, name)]);
  const target = `--server localhost --serverport ${server.port} --certname ${certname} --keylength 2048`.split(' ');
  return async (...flags: string[]) => {
    const command = [
      ...OWN_PROCESSES,
      'puppet',
      'agent',
      '--test',
      ...flags,
      ...stateFlags(home),
      ...folders,
      ...target,
    ];
    const { status, stdout, stderr } = await run(command);
    return { status, output: stdout + stderr };
  };
}

/** web2 and db2 have Puppet's agent. */
async function filledServer(database: string) {
  const out = scratch();
  const root = site({
    ...eyamlFiles(),
    'modules/base/facts.d/site.txt': `motd=${HTML}\napi_token=${SECRET}-fact\n`,
    'manifests/site.pp': manifest(out, 80),
    'nodes.yaml': classifier('new*'),
  });
  const enc = path.join(root, 'conf/code/environments/production/nodes.yaml');
  const server = await startServer(root, ['--autosign', 'true', '--enc', enc, '--database', database]);
  const [web1, db1, lb1, new1] = ['web1', 'db1', 'lb1', 'new1'].map(
    (name) => machine(`${name}.example.com`, server).once,
  );
  const [web2, db2] = ['web2', 'db2'].map((name) => puppetAgent(`${name}.example.com`, server));
  const ends = async (status: number, running: Promise<{ status: number | null; output: string }>) => {
    const { status: actual, output } = await running;
    expect(actual, output).toBe(status);
  };
  await Promise.all([ends(2, web1()), ends(6, db1()), ends(6, db2()), ends(1, new1())]);
  await ends(2, lb1());
  // Only the agent knows this content, so only its own difference can show it.
  fs.mkdirSync(path.join(out, 'web2'));
  for (const name of ['site.conf', 'named', 'sealed']) fs.writeFileSync(path.join(out, 'web2', name), `by hand\n`);
  server.deploy({ 'manifests/site.pp': manifest(out, 8080), 'nodes.yaml': classifier('lb*') });
  await Promise.all([ends(0, web1('--noop')), ends(0, web2('--noop')), ends(0, lb1())]);
  return { server, out };
}

describeNeeding(['chromium', 'puppet'], 'the console in Chromium', () =>
  onBothDatabases((fresh) => {
    test('tells what agents did and would do, as text and without secrets', { timeout: 900_000 }, async () => {
      const { server, out } = await filledServer(fresh());
      const { page, login, open, get, look, follow, search, column, nodes, tabTo, enter } = await signIn(server);
      const lastRun = async (name: string) =>
        open(`reports/${(await get(`nodes/${name}.example.com?format=json`)).json.node.latestReport}`);

      await look('nodes');
      expect(await nodes()).toEqual(['db1', 'db2', 'lb1', 'new1', 'web1', 'web2']);
      expect(await column(2)).toEqual(['Failed', 'Failed', 'Cached catalog', 'Failed', 'Noop pending', 'Noop pending']);
      expect((await column(8)).slice(0, 2), 'a failed refresh counts once').toEqual(['1', '1']);

      await tabTo(page.getByRole('searchbox'));
      await page.keyboard.type(' class:WEB::vhost ');
      await enter();
      expect(await nodes()).toEqual(['web1', 'web2']);
      await tabTo(page.getByRole('link', { name: /ago|now/ }));
      await enter();
      expect(await look('noop')).not.toContain('listen');
      await tabTo(page.getByRole('link', { name: 'Show differences' }));
      await enter();
      const edit = await look('noop-opened');
      expect(edit).toMatch(/-listen 80\n\+listen 8080/);
      expect(edit).toMatch(/Would change\s+Exec\[upgrade\][^]*\/bin\/echo upgrading/);
      expect(edit).toMatch(/Would refresh\s+Exec\[reload\][^]*\/bin\/echo reloading/);
      expect(edit.match(/The content is withheld/g)).toHaveLength(3);

      await lastRun('web2');
      expect(await look('puppet-noop')).not.toContain('by hand');
      await follow(/Show differences/);
      expect(await look('puppet-opened')).toMatch(/-by hand\n\+server web[^]*Would refresh\s+Exec\[reload\]/);

      await follow(`File[${out}/web2/site.conf]`);
      expect(await look('resource')).toContain('Hidden: content');
      await follow(/Explain it/);
      expect(await look('explain')).toMatch(
        /Class\[Web::Vhost\]\s+listed by the classifier[^]*listen 8080[^]*Exec\[reload\]/,
      );
      await open('nodes/web1.example.com/resource', { ref: `file['${out}/web1/sealed']`, open: '1' });
      expect(await look('explain-secret')).toMatch(/content\s+\[redacted\]/);
      await open('nodes/lb1.example.com/catalog', { q: `file['${out}/backend-web1']` });
      await look('catalog');
      await follow(/backend-web1/);
      expect(await look('collected')).toMatch(/Collected from\s+web1.example.com/);
      await follow(/Explain it/);
      expect(await look('unexplained')).toMatch(/could not be explained[^]*misspelt/);

      await follow('Classes');
      const classes = await look('classes-of-node');
      expect(classes).toMatch(/on its cached catalog[^]*misspelt[^]*last compile, which failed[^]*misspelt/);
      expect(classes).toMatch(/bypass\s+lane\s+dbpass\s+\[redacted\][^]*in the order declared[^]*balancer/);
      await follow('balancer');
      expect(await nodes()).toEqual(['lb1']);
      await lastRun('lb1');
      expect(await look('cached')).toMatch(/^Run of [^\n]*\s+It applied its cached catalog, because\s+[^\n]*misspelt/);
      await lastRun('new1');
      const failure = await look('compile-error');
      expect(failure).toMatch(/^Run of [^\n]*\s+The run failed\s+[^\n]*misspelt/);
      expect(failure).not.toMatch(/Nothing changed|Failed\s+0/);
      await lastRun('db2');
      expect(await look('report')).toMatch(
        /What failed[^]*Failed\s+Exec\[restart\][^]*Skipped\s+File[^]*Time by resource type/,
      );

      await follow('Changes', page.getByRole('banner'));
      expect(await look('changes')).toContain(HTML);
      await search("exec['RESTART']");
      expect(await column(4)).toEqual(['2']);
      await follow('2');
      expect(await column(2)).toEqual(['db1.example.com', 'db2.example.com']);
      await follow('db1.example.com');
      await look('runs');
      expect(await page.locator('.charts svg').count()).toBe(3);
      await follow('Facts');
      await search('API_TOKEN');
      expect(await look('secret-fact')).toContain('[redacted]');
      await search('motd');
      await follow(HTML);
      expect(await nodes()).toHaveLength(6);

      for (const q of ['resources {}', 'catalogs {}', 'reports {}', 'events {}', 'facts[value] { name ~ "^api" }']) {
        const { status, text } = await get(`query?format=csv&q=${encodeURIComponent(q)}`);
        expect(status, q).toBe(200);
        expect(text, q).toContain('[withheld]');
        expect(text, q).not.toContain(SECRET);
      }

      await page.getByRole('button', { name: 'Sign out' }).click();
      await page.getByRole('heading', { name: 'Not signed in' }).waitFor();
      expect((await page.goto(login))?.status()).toBe(403);
    });
  }),
);
