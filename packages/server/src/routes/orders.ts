import { ORDERS_PATH } from '@bunraku/catalog';
import { readAgentMessage, type WaitingRoom } from '@bunraku/fleet/orders';
import type { Store } from '@bunraku/store';
import { json, jsonBody, NO_CONTENT, type Route } from '../http/route.ts';

const MAX_MESSAGE_BYTES = 16 * 2 ** 20;

/** An agent can only fetch its own orders. No route gives one: that takes the store. */
export const orderRoutes = (store: Store, room: WaitingRoom): Route[] => [
  {
    method: 'get',
    path: `${ORDERS_PATH}/:name`,
    access: 'node',
    handle: ({ name }) => ({
      type: 'text/plain',
      parked: (socket) =>
        void socket.once(
          'close',
          room.admit(name, () => socket.destroy()),
        ),
    }),
  },
  {
    method: 'post',
    path: `${ORDERS_PATH}/:name`,
    access: 'node',
    maxBodyBytes: MAX_MESSAGE_BYTES,
    async handle(call) {
      const order = await store.orders.exchange(call.name, readAgentMessage(jsonBody(call)));
      return order ? json(order) : NO_CONTENT;
    },
  },
];
