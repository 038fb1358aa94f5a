import { setTimeout as sleep } from 'node:timers/promises';
import type { OrderOutcome } from '@bunraku/catalog';
import type { Store } from '@bunraku/store';
import { isSilent } from './silence.ts';

const POLL_MS = 100;
/** If the command is killed, orders that no agent has taken lapse after this. */
const OFFER_MS = 20_000;
const MAX_RECORDED_NAMES = 20;

export interface RunRequest {
  readonly nodes: readonly string[];
  readonly noop: boolean;
  /** How many run at once. */
  readonly width: number;
  readonly answerSeconds: number;
  readonly actor: string;
  /** Withdraws the orders that no agent has taken. */
  readonly signal: AbortSignal;
}

export interface NodeResult {
  readonly node: string;
  /** `lost` took the order and then fell silent. */
  readonly outcome: OrderOutcome | { readonly kind: 'unanswered' | 'lost' };
}

/** Has the nodes' agents run, and gives each result as it comes. */
export async function* runNodes(store: Store, request: RunRequest): AsyncGenerator<NodeResult> {
  const { nodes, width, answerSeconds, actor, signal } = request;
  const kind = request.noop ? 'noop' : 'run';
  const orders = nodes.map((node) => ({ id: crypto.randomUUID(), node, kind, runs: [] }) as const);
  const id = crypto.randomUUID();
  const more = nodes.length > MAX_RECORDED_NAMES ? ` and ${nodes.length - MAX_RECORDED_NAMES} more` : '';
  const detail = `${nodes.slice(0, MAX_RECORDED_NAMES).join(', ')}${more}${request.noop ? ', as noop' : ''}`;
  let offeredUntil = store.now() + OFFER_MS;
  await store.orders.place({ id, width, offeredUntil, orders }, { actor, kind: 'run', environment: null, detail });

  const open = new Map(orders.map((order) => [order.id as string, order.node]));
  try {
    for (let attentiveSince = 0; open.size > 0 && !signal.aborted; await sleep(POLL_MS + open.size / 5)) {
      const now = store.now();
      if (offeredUntil < now) attentiveSince = now;
      if (offeredUntil < now + OFFER_MS / 2) await store.orders.offerUntil(id, (offeredUntil = now + OFFER_MS));
      const standings = new Map((await store.orders.standings([...open.keys()])).map((order) => [order.id, order]));
      for (const [key, node] of open) {
        // Purging a node takes its orders with it.
        const order = standings.get(key);
        if (order && !order.outcome && !isSilent(order, answerSeconds, { now, attentiveSince })) continue;
        if (!order?.outcome) await store.orders.withdraw([key]);
        open.delete(key);
        yield { node, outcome: order?.outcome ?? { kind: order?.isTaken ? 'lost' : 'unanswered' } };
      }
    }
  } finally {
    await store.orders.withdraw(orders.map((order) => order.id));
  }
}
