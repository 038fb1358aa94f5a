// Takes each step of the graph in turn, decides whether it runs, and carries events and obstacles forward.
import path from 'node:path';
import { referenceTo } from '@bunraku/catalog';
import type { RelationshipGraph } from '@bunraku/catalog/graph';
import { messageOf } from '@bunraku/values';
import type { JournalWriter } from '../journal/writer.ts';
import type { Provider } from '../providers/provider.ts';
import { Convergence, eventCount, type Neighbours } from './convergence.ts';
import type { Inventory } from './inventory.ts';
import { findNeeded } from './purge-guard.ts';
import { secondsSince, timestamp, type Reporter, type RunResult } from './reporter.ts';
import type { RunResource } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import { Selection } from './selection.ts';
import type { TransactionSettings } from './settings.ts';
import { Turn, type Obstacle } from './turn.ts';

/** Signals are heard only between turns of the event loop, and most resources never give it one. */
const MAX_BUSY_MS = 20;

export interface WalkOptions {
  readonly settings: TransactionSettings;
  readonly reporter: Reporter;
  readonly signal?: AbortSignal | undefined;
}

export class Walk {
  private readonly turns: Turn[];
  /** In the order in which they ended, generated ones included. */
  private readonly ended: Turn[] = [];
  private readonly selection: Selection;
  private readonly convergence: Convergence;
  private readonly needed: ReadonlyMap<RunResource, readonly RunResource[]>;
  /** Holds the reason for each provider whose prefetch failed. */
  private readonly prefetched = new Map<Provider, string | undefined>();
  private lastPause = performance.now();
  private interrupted = false;
  /** A Deferred value has failed at its turn, which ends the run as it would have before the run. */
  private halted = false;
  private queue: readonly Turn[] = [];
  private position = 0;

  constructor(
    private readonly graph: RelationshipGraph,
    private readonly inventory: Inventory,
    state: RunState,
    private readonly journal: JournalWriter,
    private readonly options: WalkOptions,
  ) {
    this.turns = graph.steps.map((step) => new Turn(step, step.resource, inventory.resourceOf(step.resource)));
    this.selection = new Selection(options.settings, inventory, state);
    this.convergence = new Convergence(options.settings, inventory, state, journal);
    this.needed = findNeeded(graph, inventory);
  }

  async run(): Promise<RunResult> {
    let waiting = this.graph.order.map((step) => this.turns[step.id]!);
    for (let lastChance = false; waiting.length > 0;) {
      const postponed: Turn[] = await this.pass(waiting, lastChance);
      lastChance = postponed.length === waiting.length;
      waiting = postponed;
    }
    return this.result(!this.interrupted && !this.halted);
  }

  /** The result of a run that a cycle stops. */
  refuseCycles(): RunResult {
    for (const { from } of this.graph.cycles.flat()) {
      const turn = this.turns[from.id]!;
      if (!turn.resource) continue;
      turn.record({ name: 'resource_error', status: 'failure', message: 'resource is part of a dependency cycle' });
      this.ended.push(turn);
    }
    return this.result(false);
  }

  private result(completed: boolean): RunResult {
    return {
      statuses: this.ended.map((turn) => turn.status()),
      restarted: this.ended.filter((turn) => turn.restarted).length,
      scheduled: this.ended.filter((turn) => turn.scheduled).length,
      completed,
      generationFailed: this.inventory.generationFailed,
    };
  }

  /** Returns the turns that must wait, because a provider is not usable yet, until the others have run. */
  private async pass(turns: readonly Turn[], lastChance: boolean): Promise<Turn[]> {
    const postponed: Turn[] = [];
    for (const [position, turn] of turns.entries()) {
      const free = postponed.length === 0 || this.isFree(turn);
      const unsuitable = free && turn.resource?.provider.unsuitable && (await this.unsuitable(turn));
      if (!free || (unsuitable && !lastChance)) {
        postponed.push(turn);
        continue;
      }
      if (unsuitable) turn.fail(unsuitable);
      [this.queue, this.position] = [turns, position];
      if (turn.resource) await this.take(turn);
      else this.cross(turn);
    }
    return postponed;
  }

  private get isStopped(): boolean {
    return this.halted || this.options.signal?.aborted === true;
  }

  private isFree({ step }: Turn): boolean {
    return step.incoming.every(({ from }) => this.turns[from.id]!.finished);
  }

  private wouldRun(turn: Turn): boolean {
    const { declaration, resource } = turn;
    if (this.isStopped || this.selection.exclusion(declaration, resource)) return false;
    return !this.obstacleOf(turn) && !this.needed.has(resource!);
  }

  private obstacleOf(turn: Turn): Obstacle | undefined {
    if (turn.isBehind('failure')) return 'failure';
    const gated = this.options.settings.dependencyRequirement === 'in_sync' && turn.isBehind('noop');
    return gated && !turn.resource!.noop ? 'noop' : undefined;
  }

  private async unsuitable(turn: Turn): Promise<string | undefined> {
    const { provider, spec, validated } = turn.resource!;
    if (!validated || turn.early || !this.wouldRun(turn)) return undefined;
    try {
      return await provider.unsuitable?.(spec);
    } catch (error) {
      return messageOf(error);
    }
  }

  /** The start or end of a container turns the events that reach it into one. */
  private cross(turn: Turn): void {
    const { declaration, received } = turn;
    if (received > 0 && !turn.isBehind('failure') && !this.selection.exclusion(declaration, undefined)) {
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

  private async take(turn: Turn): Promise<void> {
    const children = await this.evaluate(turn);
    if (!children) return this.passOn(turn, turn);
    // Dependents see a resource and all that it generated as one, like a container.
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
      [this.queue, this.position] = [family, position];
      const grandchildren = (await this.evaluate(child)) ?? [];
      const later = grandchildren.map((resource) => new Turn(turn.step, resource.declaration, resource));
      family.splice(position + 1, 0, ...later);
      gather(child);
    }
    if (end.received > 0) end.send(end.receivedReal > 0 && !this.options.settings.noop);
    this.passOn(turn, end);
  }

  /** Returns the resources that it generates, if any. */
  private async evaluate(turn: Turn): Promise<RunResource[] | undefined> {
    const resource = turn.resource!;
    const { settings } = this.options;
    const start = performance.now();
    turn.time = timestamp();
    this.ended.push(turn);
    if (this.isStopped && !turn.early) {
      turn.skipped = this.interrupted = true;
      return undefined;
    }
    const exclusion = turn.early ? undefined : this.selection.exclusion(turn.declaration, resource);
    if (exclusion) {
      turn.skipped = true;
      if (this.options.reporter.wants('debug')) resource.log('debug', exclusion);
      return undefined;
    }
    if (settings.evaltrace) resource.log('info', `Starting to evaluate the resource (${this.progress()})`);
    const obstacle = this.obstacleOf(turn);
    if (!obstacle && !resource.validated) await this.settle(turn);
    const { provider } = resource;
    const usable = resource.validated && !turn.failed;
    const expands = usable && provider.expand && (provider.expands?.(resource.spec) ?? true);
    if (usable && !obstacle && provider.prefetch && !this.prefetched.has(provider)) await this.prefetch(resource);
    const children = expands ? await this.inventory.expand(resource) : undefined;

    if (obstacle) this.holdBack(turn, obstacle);
    else if (usable && !this.isKept(turn) && !this.lacksPrefetch(turn)) {
      turn.scheduled = resource.parameters.has('schedule');
      await this.convergence.converge(turn, this.neighbours);
      turn.seconds = secondsSince(start);
    }
    if (settings.evaltrace) resource.log('info', `Evaluated in ${secondsSince(start).toFixed(2)} seconds`);
    if (turn.events.length > 0 || start - this.lastPause > MAX_BUSY_MS) {
      await new Promise(setImmediate);
      this.lastPause = performance.now();
    }
    return children?.length ? children : undefined;
  }

  private progress(): string {
    return `${this.ended.length} of ${this.inventory.size}`;
  }

  private async settle(turn: Turn): Promise<void> {
    const { unresolved } = turn.resource!;
    try {
      await this.inventory.settle(turn.resource!);
      this.journal.update(turn.step);
    } catch (error) {
      if (!unresolved) return turn.fail(messageOf(error));
      const message = turn.resource!.scrub(messageOf(error));
      turn.record({ name: 'resource_error', status: 'failure', message });
      this.options.reporter.log({ level: 'err', message: `Failed to apply catalog: ${message}` }, turn.declaration);
      this.halted = true;
    }
  }

  private holdBack(turn: Turn, obstacle: Obstacle): void {
    const resource = turn.resource!;
    const [state, kind] = obstacle === 'failure' ? ['has failures: true', 'failed'] : ['in sync: false', 'out of sync'];
    for (const cause of turn.unannounced(obstacle))
      resource.log('notice', `Dependency ${cause.resource!.ref} ${state}`);
    resource.log('warning', `Skipping because of ${kind} dependencies`);
    turn.skipped = true;
  }

  private isKept(turn: Turn): boolean {
    const dependents = this.needed.get(turn.resource!)?.map(({ ref }) => ref);
    if (!dependents) return false;
    turn.resource!.log(
      'warning',
      `Not purging, because ${dependents.join(', ')} still ${dependents.length === 1 ? 'depends' : 'depend'} on it`,
    );
    return (turn.skipped = true);
  }

  private async prefetch({ provider, type }: RunResource): Promise<void> {
    const served = this.inventory.all().filter((resource) => resource.provider === provider && resource.validated);
    try {
      await provider.prefetch!(served.map(({ spec }) => spec));
      this.prefetched.set(provider, undefined);
    } catch (error) {
      const reason = served.reduce((text, resource) => resource.scrub(text), messageOf(error));
      const message = `Could not prefetch ${type} provider: ${reason}`;
      this.prefetched.set(provider, message);
      this.options.reporter.log({ level: 'err', message });
    }
  }

  private lacksPrefetch(turn: Turn): boolean {
    const message = this.prefetched.get(turn.resource!.provider);
    if (message === undefined) return false;
    turn.record({ name: 'resource_error', status: 'failure', message });
    turn.resource!.log('warning', 'Skipping because provider prefetch failed');
    return (turn.skipped = true);
  }

  private *upcoming(acrossContainers = false): Iterable<Turn> {
    const { queue, position } = this;
    const { provider } = queue[position]!.resource!;
    for (let next = position + 1; next < queue.length; next++) {
      const turn = queue[next]!;
      if (turn.resource?.provider === provider) yield turn;
      else if (turn.resource || !acrossContainers) return;
    }
  }

  private readonly neighbours: Neighbours = {
    upcoming: () => this.upcoming(true),
    ready: async () => {
      const ready: Turn[] = [];
      for (const turn of this.upcoming()) {
        const resource = turn.resource!;
        const plain = resource.validated && !resource.noop && turn === this.turns[turn.step.id];
        if (!plain || !this.isFree(turn) || !this.wouldRun(turn) || (await this.unsuitable(turn))) break;
        ready.push(turn);
      }
      return ready;
    },
  };
}
