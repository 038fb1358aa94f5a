// The last order that this agent began, so that one which is given again is not carried out again.
import fs from 'node:fs';
import path from 'node:path';
import { ORDER_KINDS, type Order, type OrderOutcome } from '@bunraku/catalog';
import { problem } from '@bunraku/values';
import { replaceFile } from '../system/replace-file.ts';

const FORMAT = 1;
const UUID = /^[\da-f-]{36}$/;

const fileOf = (statedir: string): string => path.join(statedir, 'last_order.json');
const isUuid = (value: unknown): boolean => typeof value === 'string' && UUID.test(value);

/** Nothing but these three fields is taken from a server. */
export function parseOrder(json: string): Order {
  const { id, kind, runs } = JSON.parse(json) as Order;
  if (isUuid(id) && ORDER_KINDS.includes(kind) && Array.isArray(runs) && runs.every(isUuid)) return { id, kind, runs };
  throw problem('bad-order', `An order must be one of ${ORDER_KINDS.join(', ')}, and name runs by their UUIDs`);
}

export function recordOutcome(statedir: string, { id }: Order, outcome: OrderOutcome): void {
  fs.mkdirSync(statedir, { recursive: true });
  replaceFile(fileOf(statedir), JSON.stringify({ format: FORMAT, id, outcome }), { mode: 0o600 });
}

/** Undefined if the order was never begun. */
export function recordedOutcome(statedir: string, { id }: Order): OrderOutcome | undefined {
  try {
    const record = JSON.parse(fs.readFileSync(fileOf(statedir), 'utf8')) as Record<string, unknown>;
    return record.format === FORMAT && record.id === id ? (record.outcome as OrderOutcome) : undefined;
  } catch {
    return undefined;
  }
}
