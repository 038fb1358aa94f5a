// Set SCREENSHOTS to a folder to keep a picture of every page, wide and narrow.
import { execSync } from 'node:child_process';
import path from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from './support/needs.ts';
import { scratch } from './support/scratch.ts';
import { machine, site, startServer, type Server } from './support/server.ts';

const HTML = '<img src=x onerror=alert(1)><script>alert(2)</script>';
const SECRET = 'hunter2';

const siteFiles = (out: string) => ({
  'modules/base/facts.d/site.txt': `motd=${HTML}\napi_token=${SECRET}\n`,
  'manifests/site.pp': `
    $home = "${out}/\${trusted['hostname']}"
    class base { file { $home: ensure => directory } }
    class web (Integer $port, String $password) {
      file { "\${home}/site.conf": content => "listen \${port}\\npassword \${password}\\n", mode => '0640' }
      ~> exec { 'reload': command => '/bin/true', refreshonly => true }
      @@file { "${out}/backend-\${trusted['hostname']}": content => Sensitive($password), tag => 'backend' }
    }
    class balancer { File <<| tag == 'backend' |>> }
    class database {
      notify { $facts['motd']: }
      exec { 'migrate': command => '/bin/false' } -> file { "\${home}/ready": ensure => file }
    }`,
  'nodes.yaml': `
    classes: [base]
    parameters: { site: north }
    groups:
      - { name: web, match: { name: 'web*' }, classes: { web: { port: 80, password: ${SECRET} } } }
      - { name: balancers, match: { name: 'lb*' }, classes: [balancer] }
      - { name: databases, match: { name: 'db*' }, classes: [database] }`,
});

/** A server to which real agents have reported, each ending in another state. */
async function filledServer() {
  const root = site(siteFiles(scratch()));
  const enc = path.join(root, 'conf/code/environments/production/nodes.yaml');
  const server = await startServer(root, ['--autosign', 'true', '--enc', enc]);
  async function runs(name: string, ...plan: [status: number, ...flags: string[]][]) {
    const agent = machine(`${name}.example.com`, server);
    for (const [status, ...flags] of plan) {
      const { status: actual, output } = await agent.once('--show_diff', ...flags);
      expect(actual, output).toBe(status);
    }
  }
  await Promise.all([runs('web1', [0, '--noop'], [2], [0], [0]), runs('web2', [2], [0, '--use_cached_catalog'])]);
  await Promise.all([runs('web3', [0, '--noop']), runs('db1', [6])]);
  await runs('lb1', [2]);
  return server;
}

async function openBrowser() {
  const browser = await chromium.launch({ executablePath: execSync('command -v chromium').toString().trim() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  page.setDefaultTimeout(60_000);
  return page;
}

/** Looks at the open page at two widths, and at its JSON. Gives its text. */
async function inspect(page: Page, server: Server, name: string) {
  for (const width of [390, 1200]) {
    await page.setViewportSize({ width, height: 560 });
    expect(await page.evaluate('document.documentElement.scrollWidth'), `${name} at ${width}`).toBe(width);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: path.join(folder, `${name}-${width}.png`), fullPage: true });
  }
  expect(await page.locator('img, script').count()).toBe(0);
  const { pathname, search } = new URL(page.url());
  const data = await server.call('GET', pathname + search, {
    as: server.administrator,
    headers: { accept: 'application/json' },
  });
  expect(data).toMatchObject({ status: 200, json: expect.any(Object) });
  expect(data.text + (await page.content())).not.toContain(SECRET);
  return page.locator('main').innerText();
}

describeNeeding(['chromium'], 'the console in Chromium', () => {
  test('shows what agents did, as text and without secrets', { timeout: 300_000 }, async () => {
    const server = await filledServer();
    const page = await openBrowser();
    const origin = `https://localhost:${server.port}`;
    const requested = new Set<string>();
    page.on('request', (request) => requested.add(new URL(request.url()).origin));
    const follow = async (name: string | RegExp) => {
      const left = page.url();
      await page.getByRole('main').getByRole('link', { name }).first().click();
      await page.waitForURL((url) => url.href !== left);
    };
    const column = (index: number) => page.locator(`tbody tr td:nth-child(${index})`).allInnerTexts();
    const look = (name: string) => inspect(page, server, name);

    expect((await page.goto(`${origin}/console/`))?.status()).toBe(403);
    const login = (await server.command('console', '--serverport', String(server.port))).stdout.trim();
    await page.goto(login);
    await look('nodes');
    const [names, states] = [await column(1), await column(2)];
    expect(Object.fromEntries(names.map((name, index) => [name.split('.')[0], states[index]]))).toEqual({
      db1: 'Failed',
      lb1: 'Changed',
      web1: 'Unchanged',
      web2: 'Cached catalog',
      web3: 'Noop pending',
    });
    await page.getByRole('searchbox').fill('web1');
    await Promise.all([page.waitForURL(/q=web1/), page.keyboard.press('Enter')]);
    expect(await column(1)).toEqual(['web1.example.com']);

    await follow('web1.example.com');
    await look('runs');
    expect(await column(2)).toEqual(['Unchanged', 'Unchanged', 'Changed', 'Noop pending']);
    expect(await page.locator('.charts svg').count()).toBe(3);
    await page
      .getByRole('row', { name: / Changed / })
      .getByRole('link')
      .click();
    await page.waitForURL(/reports/);
    expect(await look('changes')).toContain('site.conf]');
    await follow('web1.example.com');
    await follow('Classes');
    expect(await look('classification')).toMatch(/base[^]*web[^]*port[^]*80[^]*site[^]*north/);
    await follow('Catalog');
    expect(await look('catalog')).toContain('Exec[reload]');

    await page.goto(`${origin}/console/nodes/db1.example.com/facts?q=motd`);
    expect(await look('facts')).toContain(HTML);
    await page.goto(`${origin}/console/nodes/db1.example.com/facts?q=api_token`);
    expect(await look('secret-fact')).toContain('[redacted]');
    await page.goto(`${origin}/console/?state=failed`);
    await follow(/ago|now/);
    const report = await look('report');
    expect(report).toMatch(/Failed\s+Exec\[migrate\][^]*Time by resource type/);
    expect(report.split('\nLog\n')[1]).toContain(HTML);

    await page.goto(`${origin}/console/exports`);
    await look('exports');
    expect(await column(2)).toEqual(['web1.example.com', 'web2.example.com', 'web3.example.com']);
    expect(new Set(await column(3))).toEqual(new Set(['lb1.example.com']));
    expect([...requested]).toEqual([origin]);

    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('heading', { name: 'Not signed in' }).waitFor();
    expect((await page.goto(login))?.status()).toBe(403);
  });
});
