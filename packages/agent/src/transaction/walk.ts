// The order of a run: takes each step of the graph in turn, and carries events and obstacles forward.
import path from 'node:path';
import { referenceTo } from '@bunraku/catalog';
import type { RelationshipGraph } from '@bunraku/catalog/graph';
import type { JournalWriter } from '../journal/writer.ts';
import { Batcher } from './batching.ts';
import { Convergence, eventCount } from './convergence.ts';
import { Evaluation } from './evaluation.ts';
import { Gate } from './gate.ts';
import type { Inventory } from './inventory.ts';
import type { Reporter, RunResult } from './reporter.ts';
import type { RunResource } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import type { TransactionSettings } from './settings.ts';
import { Turn } from './turn.ts';

export interface WalkOptions {
  readonly settings: TransactionSettings;
  readonly reporter: Reporter;
  readonly signal?: AbortSignal | undefined;
}

export class Walk {
  private readonly turns: Turn[];
  private readonly gate: Gate;
  private readonly batcher: Batcher;
  private readonly evaluation: Evaluation;

  constructor(
    private readonly graph: RelationshipGraph,
    private readonly inventory: Inventory,
    state: RunState,
    journal: JournalWriter,
    private readonly options: WalkOptions,
  ) {
    this.turns = graph.steps.map((step) => new Turn(step, step.resource, inventory.resourceOf(step.resource)));
    this.gate = new Gate(graph, inventory, state, options.settings, options.signal);
    const isFreeStep = (turn: Turn): boolean => turn === this.turns[turn.step.id] && this.isFree(turn);
    this.batcher = new Batcher(this.gate, journal, isFreeStep, inventory.log);
    const convergence = new Convergence(options.settings, inventory, state, journal, this.batcher);
    this.evaluation = new Evaluation(inventory, this.gate, convergence, journal, options);
  }

  async run(): Promise<RunResult> {
    let waiting = this.graph.order.map((step) => this.turns[step.id]!);
    for (let lastChance = false; waiting.length > 0;) {
      const postponed: Turn[] = await this.pass(waiting, lastChance);
      lastChance = postponed.length === waiting.length;
      waiting = postponed;
    }
    return this.result(!this.evaluation.interrupted && !this.gate.halted);
  }

  /** The result of a run that a cycle stops. */
  refuseCycles(): RunResult {
    for (const { from } of this.graph.cycles.flat()) {
      const turn = this.turns[from.id]!;
      if (!turn.resource) continue;
      turn.record({ name: 'resource_error', status: 'failure', message: 'resource is part of a dependency cycle' });
      this.evaluation.ended.push(turn);
    }
    return this.result(false);
  }

  private result(completed: boolean): RunResult {
    const { ended } = this.evaluation;
    return {
      statuses: ended.map((turn) => turn.status()),
      restarted: ended.filter((turn) => turn.restarted).length,
      completed,
      generationFailed: this.inventory.generationFailed,
    };
  }

  /** Returns the turns that must wait, because a provider is not usable yet, until the others have run. */
  private async pass(turns: readonly Turn[], lastChance: boolean): Promise<Turn[]> {
    const postponed: Turn[] = [];
    for (let position = 0; position < turns.length; position++) {
      const turn = turns[position]!;
      const free = postponed.length === 0 || this.isFree(turn);
      const unsuitable = free && turn.resource?.provider.readiness && (await this.gate.unsuitable(turn));
      if (!free || (unsuitable && !lastChance)) {
        postponed.push(turn);
        continue;
      }
      if (unsuitable) this.giveUp(turn, unsuitable);
      this.batcher.standAt(turns, position);
      if (!turn.resource) {
        this.cross(turn);
        continue;
      }
      const children = await this.evaluation.evaluate(turn);
      this.passOn(turn, children ? await this.takeFamily(turn, children) : turn);
    }
    return postponed;
  }

  /** As in Puppet, having no provider at all is logged as the type's trouble and not the resource's. */
  private giveUp(turn: Turn, reason: string): void {
    const { provider, spec, ref } = turn.resource!;
    if (!provider.naming || provider.naming.provider(spec) !== undefined) return turn.fail(reason);
    this.options.reporter.log({ level: 'err', message: `${reason}, which ${ref} needs` }, turn.declaration);
    turn.record({ name: 'resource_error', status: 'failure', message: reason });
  }

  private isFree({ step }: Turn): boolean {
    return step.incoming.every(({ from }) => this.turns[from.id]!.finished);
  }

  /** The start or end of a container turns the events that reach it into one. */
  private cross(turn: Turn): void {
    const { declaration, received } = turn;
    if (received > 0 && !turn.isBehind('failure') && !this.gate.exclusion(turn)) {
      const real = turn.receivedReal > 0 && !this.options.settings.noop;
      if (!real) {
        const message = `Would have triggered 'refresh' from ${eventCount(received)}`;
        this.options.reporter.log({ level: 'notice', source: referenceTo(declaration), message });
      }
      turn.send(real);
    }
    this.passOn(turn, turn);
  }

  private passOn(turn: Turn, outcome: Turn): void {
    turn.finished = true;
    for (const { to, notifies } of turn.step.outgoing) {
      const next = this.turns[to.id]!;
      next.follow(outcome);
      if (!notifies || outcome.sent === 0) continue;
      next.receiveFrom(outcome);
      if (next.resource?.refreshable) turn.resource?.log('info', `Scheduling refresh of ${next.resource.ref}`);
    }
  }

  /** Dependents see a resource and all that it generated as one, like a container, whose end this returns. */
  private async takeFamily(turn: Turn, children: readonly RunResource[]): Promise<Turn> {
    const end = new Turn(turn.step, turn.declaration, undefined);
    const byTitle = new Map<string, Turn>();
    const family = children.map((child) => new Turn(turn.step, child.declaration, child));
    const gather = (member: Turn): void => {
      end.follow(member);
      end.receiveFrom(member);
    };
    gather(turn);
    for (const [position, child] of family.entries()) {
      child.follow(byTitle.get(path.dirname(child.declaration.title)) ?? turn);
      byTitle.set(child.declaration.title, child);
      this.batcher.standAt(family, position);
      const grandchildren = (await this.evaluation.evaluate(child)) ?? [];
      const later = grandchildren.map((resource) => new Turn(turn.step, resource.declaration, resource));
      family.splice(position + 1, 0, ...later);
      gather(child);
    }
    if (end.received > 0) end.send(end.receivedReal > 0 && !this.options.settings.noop);
    return end;
  }
}
