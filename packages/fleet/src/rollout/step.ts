import type { Leftover, Order, OrderOutcome } from '@bunraku/catalog';
import type { Move, OrderStanding, PlacedOrder, Rollout, RolloutNodeState, TrackedNode } from '@bunraku/store';
import { isSilent, type Clock } from '../run/silence.ts';
import { PLUGINS } from './kinds.ts';
import { firstNotes, type Notes } from './notes.ts';

type Row = Move['nodes'][number];

/** A node during one step: what was read, and what is to be written. */
export class Member {
  readonly name: string;
  readonly notes: Notes;
  stage: number | null;
  state: RolloutNodeState;
  detail: string | null;
  leftovers: readonly Leftover[];
  order: OrderStanding | undefined;
  private readonly asRead: string;

  constructor(readonly tracked: TrackedNode) {
    ({ node: this.name, stage: this.stage, state: this.state, detail: this.detail } = tracked);
    ({ leftovers: this.leftovers, order: this.order } = tracked);
    this.notes = { ...firstNotes([]), ...(JSON.parse(tracked.notes) as Partial<Notes>) };
    this.asRead = JSON.stringify(this.row());
  }

  get hasChanged(): boolean {
    return JSON.stringify(this.row()) !== this.asRead;
  }

  /** Plugins come before the catalog, so a run can have taken the new ones and got no further. */
  get hasNewCode(): boolean {
    const { tracked, state, order, notes } = this;
    const hasRun = order?.isTaken === true || notes.orders > 0 || notes.misses > 0;
    return tracked.isGiven || (state === 'moving' && hasRun && notes.kinds.includes(PLUGINS));
  }

  row(): Row {
    const { name: node, stage, state, detail, leftovers } = this;
    return {
      node,
      stage,
      state,
      detail,
      leftovers,
      notes: JSON.stringify(this.notes),
      orderId: this.order?.id ?? null,
    };
  }
}

/** One step of a rollout, gathered here and then written in one transaction. */
export class Step {
  readonly members: readonly Member[];
  state: Rollout['state'];
  stage: number;
  reason: string | null;
  isSettled = false;
  private exporterCount: number | undefined;
  private readonly added: Row[] = [];
  private readonly placed: PlacedOrder[] = [];
  private readonly withdrawn: string[] = [];

  constructor(
    readonly rollout: Rollout,
    tracked: readonly TrackedNode[],
    readonly clock: Clock,
  ) {
    ({ state: this.state, stage: this.stage, reason: this.reason } = rollout);
    this.members = tracked.map((node) => new Member(node));
  }

  in(...states: RolloutNodeState[]): Member[] {
    return this.members.filter(({ state }) => states.includes(state));
  }

  /** Any order that it had is withdrawn. */
  put(member: Member, state: RolloutNodeState, detail = member.detail): void {
    this.withdraw(member);
    Object.assign(member, { state, detail });
    Object.assign(member.notes, { since: this.clock.now, orders: 0 });
  }

  turnBack(reason: string): void {
    if (this.state !== 'turning-back') Object.assign(this, { state: 'turning-back', reason });
  }

  /** How many nodes have new exports by now. */
  get exporters(): number {
    return (this.exporterCount ??= this.members.filter(({ tracked }) => tracked.hasNewExports).length);
  }

  add(node: string, stage: number): void {
    const notes = JSON.stringify(firstNotes([]));
    this.added.push({ node, stage, state: 'waiting', detail: null, leftovers: [], notes, orderId: null });
  }

  order(member: Member, kind: Order['kind'], runs: readonly string[] = []): void {
    const [id, node] = [crypto.randomUUID(), member.name];
    this.placed.push({ id, node, kind, runs });
    member.order = { id, node, isTaken: false, silentSince: null, outcome: undefined };
  }

  /** The outcome of its order, if that has ended. It is then free for another. */
  takeOutcome(member: Member): OrderOutcome | undefined {
    const outcome = member.order?.outcome;
    if (outcome) {
      this.withdraw(member);
      member.notes.orders++;
    }
    return outcome;
  }

  isSilent({ order }: Member, seconds = this.rollout.rules.answerSeconds): boolean {
    return order !== undefined && isSilent(order, seconds, this.clock);
  }

  withdraw(member: Member): void {
    if (member.order) this.withdrawn.push(member.order.id);
    member.order = undefined;
  }

  /** Undefined if there is nothing to write. */
  move(): Move | undefined {
    const { rollout, state, stage, reason, isSettled, placed, withdrawn } = this;
    const nodes = [...this.members.filter((member) => member.hasChanged).map((member) => member.row()), ...this.added];
    const isIdle = nodes.length === 0 && state === rollout.state && stage === rollout.stage && !isSettled;
    return isIdle ? undefined : { state, stage, reason, isSettled, nodes, placed, withdrawn };
  }
}
