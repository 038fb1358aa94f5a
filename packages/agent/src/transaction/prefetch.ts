import { messageOf } from '@bunraku/values';
import type { Provider } from '../providers/provider.ts';
import type { Inventory } from './inventory.ts';
import type { RunResource } from './run-resource.ts';
import type { Turn } from './turn.ts';

/** Has each provider read for all its resources at once, when the first of them has its turn. */
export class Prefetcher {
  /** Holds the reason for each provider whose prefetch failed. */
  private readonly done = new Map<Provider, string | undefined>();

  constructor(private readonly inventory: Inventory) {}

  isDue({ provider }: RunResource): boolean {
    return provider.readiness?.prefetch !== undefined && !this.done.has(provider);
  }

  async prefetch({ provider, type }: RunResource): Promise<void> {
    const served = this.inventory.all().filter((resource) => resource.provider === provider && resource.validated);
    try {
      await provider.readiness!.prefetch!(served.map(({ spec }) => spec));
      this.done.set(provider, undefined);
    } catch (error) {
      const reason = served.reduce((text, resource) => resource.scrub(text), messageOf(error));
      const message = `Could not prefetch ${type} provider: ${reason}`;
      this.done.set(provider, message);
      this.inventory.log({ level: 'err', message });
    }
  }

  /** Fails the turn if its provider's prefetch did. */
  stops(turn: Turn): boolean {
    const message = this.done.get(turn.resource!.provider);
    if (message === undefined) return false;
    turn.record({ name: 'resource_error', status: 'failure', message });
    turn.resource!.log('warning', 'Skipping because provider prefetch failed');
    return (turn.skipped = true);
  }
}
