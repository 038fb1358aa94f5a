import { messageOf, type Log } from '@bunraku/values';
import type { JournalWriter } from '../journal/writer.ts';
import type { Creation } from '../providers/capabilities.ts';
import type { Plan } from '../providers/provider.ts';
import type { Gate } from './gate.ts';
import type { Turn } from './turn.ts';

/** Lets the turns that follow the current one without a break, and have the same provider, share its work. */
export class Batcher {
  private queue: readonly Turn[] = [];
  private position = 0;

  constructor(
    private readonly gate: Gate,
    private readonly journal: JournalWriter,
    /** True of a step of the graph whose predecessors have all finished. */
    private readonly isFree: (turn: Turn) => boolean,
    private readonly log: Log,
  ) {}

  /** Says which turn is the current one. */
  standAt(queue: readonly Turn[], position: number): void {
    this.queue = queue;
    this.position = position;
  }

  /** Of the neighbours, whether or not they are free to run, and also beyond the start or end of a container. */
  *creations(): Iterable<Creation | undefined> {
    for (const { resource } of this.upcoming(true)) {
      yield resource?.validated && !resource.isPreviewed
        ? resource.provider.batching?.creates?.(resource.spec)
        : undefined;
    }
  }

  /** Of those neighbours, for as long as their specs are final. */
  *specs(): Iterable<unknown> {
    for (const turn of this.upcoming(true)) {
      const { validated, isPreviewed, spec } = turn.resource!;
      if (!validated || isPreviewed || !this.gate.wouldRun(turn)) return;
      yield spec;
    }
  }

  /** Whatever goes wrong here is met again, and reported, at the neighbour's own turn. */
  async beginNeighbours(first: Plan): Promise<void> {
    const { provider } = this.queue[this.position]!.resource!;
    const plans = [first];
    try {
      for (const turn of await this.ready()) {
        const resource = turn.resource!;
        const plan = await provider.plan(resource.spec);
        if (plan.changes.length === 0) continue;
        turn.early = { plan, recorded: await this.journal.begin(turn.step, resource, await plan.undo()) };
        plans.push(plan);
      }
      if (plans.length > 1) await provider.batching!.applyTogether!(plans);
    } catch (error) {
      this.log({ level: 'debug', message: `Changing resources one by one: ${messageOf(error)}` });
    }
  }

  private *upcoming(acrossContainers: boolean): Iterable<Turn> {
    const { queue, position } = this;
    const { provider } = queue[position]!.resource!;
    for (let next = position + 1; next < queue.length; next++) {
      const turn = queue[next]!;
      if (turn.resource?.provider === provider) yield turn;
      else if (turn.resource || !acrossContainers) return;
    }
  }

  /** The neighbours, for as long as they could run now. */
  private async ready(): Promise<Turn[]> {
    const ready: Turn[] = [];
    for (const turn of this.upcoming(false)) {
      const { validated, isPreviewed } = turn.resource!;
      if (!validated || isPreviewed || !this.isFree(turn) || !this.gate.wouldRun(turn)) break;
      if (await this.gate.unsuitable(turn)) break;
      ready.push(turn);
    }
    return ready;
  }
}
