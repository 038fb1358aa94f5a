// Set SCREENSHOTS to a folder to keep a picture of every page that is looked at, at each width.
import { execSync } from 'node:child_process';
import path from 'node:path';
import { chromium, type Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Server } from '../support/server.ts';

export const HTML = '<img src=x onerror=alert(1)><script>alert(2)</script>';
/** Every secret of these tests starts so. */
export const SECRET = 'hunter';

/** A browser that has signed in to the server's console. */
export async function signIn(server: Server) {
  const executablePath = execSync('command -v chromium').toString().trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ ignoreHTTPSErrors: true });
  page.setDefaultTimeout(120_000);
  const origin = `https://localhost:${server.port}`;
  const origins = new Set<string>();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  const open = (address: string, query: Record<string, string> = {}) =>
    page.goto(`${origin}/console/${address}?${new URLSearchParams(query).toString()}`);
  const get = (address: string) => server.call('GET', `/console/${address}`, { as: server.administrator });

  expect((await open(''))?.status()).toBe(403);
  const login = (await server.command('console', '--serverport', String(server.port))).stdout.trim();
  await page.goto(login);

  async function enter() {
    const left = page.url();
    await Promise.all([page.waitForURL((url) => url.href !== left), page.keyboard.press('Enter')]);
  }

  /** With the Tab key alone. */
  async function tabTo(target: Locator) {
    const element = await target.first().elementHandle();
    for (let presses = 0; !(await element!.evaluate((it: any) => it.matches(':focus-visible'))); presses++) {
      expect(presses, 'presses of Tab').toBeLessThan(150);
      await page.keyboard.press('Tab');
    }
  }

  return {
    page,
    login,
    open,
    get,
    tabTo,
    enter,
    column: (index: number) => page.locator(`tbody tr td:nth-child(${index})`).allInnerTexts(),
    /** The first words of the nodes that the open list shows. */
    nodes: async () =>
      (await page.locator('tbody td:first-child > a').allInnerTexts()).map((name) => name.split('.')[0]),
    follow: async (name: string | RegExp, within = page.getByRole('main')) => {
      await within.getByRole('link', { name, exact: true }).first().focus();
      await enter();
    },
    search: async (text: string) => {
      await page.getByRole('searchbox').fill(text);
      await enter();
    },
    /** Checks the open page on a small phone and on a desktop, and gives its text. */
    look: async (name: string) => {
      for (const width of [320, 1200]) {
        await page.setViewportSize({ width, height: 560 });
        expect.soft(await page.evaluate('document.documentElement.scrollWidth'), `${name} at ${width}`).toBe(width);
        const folder = process.env.SCREENSHOTS;
        if (folder)
          await page.screenshot({ path: path.join(folder, `${name}-${width}.png`), fullPage: name !== 'long' });
      }
      expect(await page.locator('img, script').count()).toBe(0);
      expect([...origins]).toEqual([origin]);
      const { pathname, search } = new URL(page.url());
      const headers = { accept: 'application/json' };
      const data = await server.call('GET', pathname + search, { as: server.administrator, headers });
      expect(data.json).toEqual(expect.any(Object));
      expect.soft(data.text + (await page.content()), name).not.toContain(SECRET);
      return page.locator('main').innerText();
    },
  };
}
