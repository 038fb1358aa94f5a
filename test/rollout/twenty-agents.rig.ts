import { expect, onTestFinished, test } from 'vitest';
import { startPostgres } from '../support/postgres.ts';
import { expectBadCommitUndone, expectGoodCommitEverywhere, rig, type Rig } from './rig.ts';

const NAMES = Array.from({ length: 20 }, (_, at) => `web${at + 1}`);

async function expectBoth(site: Rig) {
  await expectBadCommitUndone(site, { kills: true });
  await expectGoodCommitEverywhere(site, 'listen 81', { kills: true });
  expect((await site.command('rollout', '--list')).stdout).toMatch(
    /^2 +production +done +3\/3 .*\n1 +production +turned-back +1\/3 /m,
  );
}

test('one server on SQLite, killed in mid-stage and started again', async () => {
  await expectBoth(await rig(NAMES));
});

test('two servers on PostgreSQL, of which one is killed in mid-stage', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  await expectBoth(await rig(NAMES, postgres.createDatabase()));
});
