import { expect, test } from 'vitest';
import { packCatalog } from '../src/light.ts';
import { onBothDatabases, open } from './support/databases.ts';
import { catalogOf } from './support/fixtures.ts';
import { standingRollout } from './support/rollouts.ts';

const environment = 'production';

onBothDatabases((fresh) => {
  async function withVersions(...ids: string[]) {
    const location = fresh();
    const { store, clock } = await open(location);
    for (const id of ids) {
      clock.pass(1);
      await store.deploys.add({ environment, id, recipe: '{}', builtBy: 'someone' });
    }
    const change = (from: string | null, to: string | null) => {
      return { environment, from, to, actor: 'someone', kind: 'deploy', detail: `${to}` };
    };
    return { location, store, deploys: store.deploys, change };
  }

  test('of two switches from the same version, one takes effect and is recorded', async () => {
    const { location, store, deploys, change } = await withVersions('a', 'b');
    const other = (await open(location)).store.deploys;
    const [first, second] = await Promise.all([deploys.switch(change(null, 'a')), other.switch(change(null, 'b'))]);
    expect(first).not.toBe(second);
    const live = first ? 'a' : 'b';
    expect(await deploys.servedTo(environment, 'n')).toBe(live);
    expect(await store.acts.latest(10, [environment])).toMatchObject([{ detail: live, at: expect.any(Number) }]);
    await expect(deploys.switch(change(live, 'absent'))).rejects.toThrow('has no version absent');
  });

  test('a rollout keeps others out, and its pins end with it', async () => {
    const { store, deploys, change } = await withVersions('a', 'b', 'c');
    await deploys.switch(change(null, 'a'));
    const turnBack = await standingRollout(store, 'b', ['canary']);
    await expect(standingRollout(store, 'c', [])).rejects.toThrow('held by rollout 1');
    await expect(deploys.switch(change('a', 'c'))).rejects.toThrow('held by rollout 1');
    await deploys.prune(environment, 0);
    expect(await deploys.kept()).toHaveLength(3);
    expect(await Promise.all(['canary', 'n'].map((node) => deploys.servedTo(environment, node)))).toEqual(['b', 'a']);
    await turnBack();
    expect(await deploys.switch(change('a', 'c'))).toBe(true);
    expect(await deploys.servedTo(environment, 'canary')).toBe('c');
  });

  test("pruning spares the live version, and those of active nodes' catalogs", async () => {
    const { store, deploys, change } = await withVersions('live', 'used', 'left', 'idle', 'newest');
    await deploys.switch(change(null, 'live'));
    for (const codeId of ['used', 'left']) {
      const catalog = packCatalog({ catalog: catalogOf(codeId, [], { codeId }), exports: [], collected: [] });
      await store.nodes.publish({ node: codeId, catalog });
    }
    await store.nodes.deactivate('left');
    await deploys.prune(environment, 1);
    expect((await deploys.versions(environment)).map(({ id }) => id)).toEqual(['newest', 'used', 'live']);
  });
});
