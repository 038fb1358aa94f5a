import type { Store } from '../../src/index.ts';

/** A rollout that no server drives, and that has moved these nodes. Gives what turns it back. */
export async function standingRollout(store: Store, to: string, moved: string[]) {
  const from = (await store.deploys.get('production'))!.live!;
  const rules = { width: 1, answerSeconds: 1, staleSeconds: 1, keep: 1 };
  const id = await store.rollouts.start({
    environment: 'production',
    from,
    to,
    actor: 'test',
    stages: 1,
    rules,
    nodes: [],
  });
  await store.steering.lease('test', 3_600_000);
  const nodes = moved.map((node) => ({
    node,
    stage: 1,
    state: 'moving' as const,
    detail: null,
    leftovers: [],
    notes: '{}',
    orderId: null,
  }));
  const move = async (state: 'running' | 'turned-back') => {
    const step = { state, stage: 1, reason: null, isSettled: state !== 'running', nodes, placed: [], withdrawn: [] };
    await store.steering.move((await store.rollouts.get(id))!, step);
  };
  await move('running');
  return () => move('turned-back');
}
