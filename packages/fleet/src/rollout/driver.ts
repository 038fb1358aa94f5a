import type { Rollout, Store } from '@bunraku/store';
import { stepBackward } from './backward.ts';
import { Check, type CheckResult } from './check.ts';
import { stepForward } from './forward.ts';
import { Step } from './step.ts';

/** A server that dies is relieved after this. Two that overlap do no harm, since a step on an outdated view is refused. */
const LEASE_MS = 6000;
/** Steps take no more than a share of the store's time, however many nodes there are. */
const REST_FACTOR = 4;
/** For one that has ended, and only awaits nodes that were down. */
const ENDED_REST_MS = 2000;

interface Charge {
  readonly attentiveSince: number;
  dueAt: number;
  /** Of the stage that it was started for, as large as that then was. */
  check?: { readonly stage: number; readonly size: number; readonly run: Check } | undefined;
}

/** Every server has one. All that it knows is in the store, so another can take over at any step. */
export class RolloutDriver {
  private readonly name = crypto.randomUUID();
  private readonly charges = new Map<number, Charge>();

  constructor(
    private readonly store: Store,
    private readonly onChange: (rollout: Rollout) => void,
  ) {}

  /** To be called several times a second. One rollout's failure does not hold up the others. */
  async drive(): Promise<void> {
    const own = await this.store.steering.lease(this.name, LEASE_MS).catch((error: unknown) => {
      // No agent can answer either while the store is down.
      this.stop();
      throw error;
    });
    for (const id of this.charges.keys()) if (!own.some((rollout) => rollout.id === id)) this.drop(id);
    const failures: unknown[] = [];
    for (const rollout of own) await this.advance(rollout).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  stop(): void {
    for (const id of this.charges.keys()) this.drop(id);
  }

  private drop(id: number): void {
    this.charges.get(id)?.check?.run.stop();
    this.charges.delete(id);
  }

  private async advance(rollout: Rollout): Promise<void> {
    const { store } = this;
    const now = store.now();
    const charge = this.charges.get(rollout.id) ?? { attentiveSince: now, dueAt: now };
    this.charges.set(rollout.id, charge);
    if (now < charge.dueAt) return;

    const step = new Step(rollout, await store.steering.tracked(rollout.id), {
      now,
      attentiveSince: charge.attentiveSince,
    });
    if (rollout.state === 'running' || rollout.state === 'paused') {
      await stepForward(step, { store, check: (nodes) => this.check(rollout, charge, nodes) });
    } else {
      charge.check?.run.stop();
      await stepBackward(step, store);
    }
    const rest = Math.min((store.now() - now) * REST_FACTOR, LEASE_MS);
    charge.dueAt = store.now() + (rollout.endedAt === null ? rest : Math.max(rest, ENDED_REST_MS));
    // The time of a pause is not the nodes' either.
    if (rollout.state === 'paused') this.drop(rollout.id);

    const move = step.move();
    if (!move || !(await store.steering.move(rollout, move))) return;
    const { state, stage, reason } = move;
    if (state !== rollout.state || stage !== rollout.stage) this.onChange({ ...rollout, state, stage, reason });
    if (state === 'done') await store.deploys.prune(rollout.environment, rollout.rules.keep);
  }

  private check(rollout: Rollout, charge: Charge, nodes: readonly string[]): CheckResult | undefined {
    const { stage, rules } = rollout;
    if (!rules.check) return { failure: undefined };
    if (charge.check?.stage !== stage || charge.check.size !== nodes.length)
      charge.check = { stage, size: nodes.length, run: new Check(rollout, nodes) };
    return charge.check.run.result;
  }
}
