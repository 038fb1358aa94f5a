import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { machine, site, startServer } from '../support/server.ts';

/** Nothing listens on it. */
const CLOSED_PORT = '1';

test('a report that cannot be sent does not fail the run, and only the repair of drift is corrective', async () => {
  const file = `${scratch()}/motd`;
  const manifest = `file { '${file}': content => 'wanted' }`;
  const server = await startServer(site({ 'manifests/site.pp': manifest }), ['--autosign', 'true']);
  const node = machine('web', server);

  const first = await node.test('--report_server', 'localhost', '--report_port', CLOSED_PORT);
  expect(first).toMatchObject({ status: 2, output: expect.stringMatching(/^Error: .*report/m) });
  expect(node.read('var/state/last_run_report.yaml')).toMatch(/^corrective_change: false$/m);

  fs.writeFileSync(file, 'drift');
  expect(await node.test()).toMatchObject({ status: 2, output: expect.stringContaining('(corrective)') });
  expect(node.read('var/state/last_run_report.yaml')).toMatch(/^corrective_change: true$/m);
  await server.stop();
  // The first was kept, and went with the second run's.
  expect(server.log().filter(({ path }) => path?.includes('/report/web'))).toHaveLength(2);
});
