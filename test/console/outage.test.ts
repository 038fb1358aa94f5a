import { expect, onTestFinished, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { startPostgres } from '../support/postgres.ts';
import { site, startServer } from '../support/server.ts';

describeNeeding(['postgresql'], 'the console without its store', () => {
  test('gives a browser a page with navigation, and keeps the reason for the log', { timeout: 300_000 }, async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const database = postgres.createDatabase();
    const server = await startServer(site(), ['--database', database]);
    await postgres.outage(async () => {
      const page = await server.call('GET', '/console/', {
        as: server.administrator,
        headers: { accept: 'text/html' },
      });
      expect(page).toMatchObject({ status: 503, text: expect.stringContaining('<nav aria-label="Main">') });
      expect(page.text).not.toContain(new URL(database).hostname);
    });
  });
});
