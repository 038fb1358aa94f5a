// The service's open request to its server, through which it can be told to run. The agent listens on no port.
import {
  HEARTBEAT_SECONDS,
  LONGEST_WAIT_SECONDS,
  type AgentCondition,
  type AgentMessage,
  type Order,
  type OrderOutcome,
} from '@bunraku/catalog';
import { messageOf, type Log } from '@bunraku/values';
import { conditionOf, conditionStamp } from '../orders/condition.ts';
import { parseOrder } from '../orders/order-record.ts';
import type { AgentState } from './agent-state.ts';
import { Refused } from './connection.ts';
import { pause } from './daemon.ts';
import type { Session } from './session.ts';
import { createClient, type ClientSettings } from './settings.ts';

const CONDITION_POLL_SECONDS = 1;
/** So that a proxy which ends every wait at once is not asked without pause. */
const SHORTEST_WAIT_SECONDS = 0.25;
const LONGEST_RETRY_SECONDS = 8;
/** Of a server that does not have the route, or will not have this agent. A run that ends cuts it short. */
const REFUSED_RETRY_SECONDS = 3600;
const REPLY_SECONDS = 20;
const COMMAND_SECONDS = 3;

export interface StandbySettings extends ClientSettings {
  readonly state: AgentState;
}

const isLasting = (error: unknown): boolean => error instanceof Refused && error.status < 500;

const canCall = (settings: ClientSettings): boolean =>
  settings.servers.servers.length > 0 && createClient(settings, () => {}).credentials.complete;

/** With a connection of its own, so that it has the certificates that are on disk now. */
async function withServer<Result>(
  settings: ClientSettings,
  signal: AbortSignal,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const limits = { connectTimeoutSeconds: REPLY_SECONDS, readTimeoutSeconds: REPLY_SECONDS };
  const session = createClient(
    { ...settings, connection: { ...settings.connection, ...limits } },
    () => {},
    signal,
  ).session!;
  try {
    await session.chooseServer();
    return await use(session);
  } finally {
    session.close();
  }
}

/** For a command that has changed the agent's condition. Its work is done, so a failure here is of no account. */
export async function tellCondition(readSettings: () => StandbySettings, log: Log): Promise<void> {
  try {
    const settings = readSettings();
    if (!canCall(settings)) return;
    const message = { condition: conditionOf(settings.state), listens: false };
    await withServer(settings, AbortSignal.timeout(COMMAND_SECONDS * 1000), (session) => session.exchange(message));
  } catch (error) {
    log({ level: 'debug', message: `Could not tell the server: ${messageOf(error)}` });
  }
}

export class Standby {
  /** Resolves once the server has had its first chance to give an order. */
  readonly firstAsked: Promise<void>;
  private markAsked!: () => void;
  private isStopped = false;
  /** These end the present requests, and the pause that follows them. */
  private requests = new AbortController();
  private nudge = new AbortController();
  private order: AgentMessage['order'];

  constructor(
    private readonly settings: StandbySettings,
    private readonly carryOut: (order: Order) => Promise<OrderOutcome>,
    private readonly log: Log,
  ) {
    this.firstAsked = new Promise((resolve) => (this.markAsked = resolve));
  }

  /** Whatever goes wrong is tried again without a word above debug: the runs say what is wrong with a server. */
  async serve(): Promise<void> {
    for (let failures = 0; !this.isStopped;) {
      [this.requests, this.nudge] = [new AbortController(), new AbortController()];
      let seconds = CONDITION_POLL_SECONDS;
      try {
        if (canCall(this.settings))
          seconds = await withServer(this.settings, this.requests.signal, (session) => this.converse(session));
        failures = 0;
      } catch (error) {
        this.log({ level: 'debug', message: `Cannot wait for orders: ${messageOf(error)}` });
        const backoff = Math.min(LONGEST_RETRY_SECONDS, 2 ** failures++) * (0.5 + Math.random() / 2);
        seconds = isLasting(error) ? REFUSED_RETRY_SECONDS : backoff;
      }
      this.requests.abort();
      this.markAsked();
      await pause(seconds, this.nudge.signal);
    }
  }

  /** For when a run has ended, which may have enrolled this machine or found another server. */
  retry(): void {
    this.nudge.abort();
  }

  stop(): void {
    this.isStopped = true;
    this.requests.abort();
    this.nudge.abort();
  }

  /** Gives the seconds until the next word. */
  private async converse(session: Session): Promise<number> {
    const { state } = this.settings;
    const [stamp, condition, told] = [conditionStamp(state), conditionOf(state), this.order];
    const given = await session.exchange({ condition, listens: true, order: told });
    if (told?.outcome) this.order = undefined;
    if (given !== undefined && !this.order) void this.begin(parseOrder(given));
    this.markAsked();
    if (this.order) return HEARTBEAT_SECONDS;
    const startedAt = performance.now();
    await Promise.race([session.awaitOrder(LONGEST_WAIT_SECONDS + REPLY_SECONDS), this.changeFrom(condition, stamp)]);
    return SHORTEST_WAIT_SECONDS - (performance.now() - startedAt) / 1000;
  }

  private async begin(order: Order): Promise<void> {
    const { id } = order;
    this.order = { id };
    this.order = { id, outcome: await this.carryOut(order) };
    this.nudge.abort();
  }

  /** The journal is read again only once a run has stopped writing it. */
  private async changeFrom(told: AgentCondition, stamp: string): Promise<void> {
    const [{ signal }, { state }] = [this.requests, this.settings];
    for (let [read, last] = [stamp, stamp]; !signal.aborted; await pause(CONDITION_POLL_SECONDS, signal)) {
      const earlier = last;
      last = conditionStamp(state);
      if (last === read || last !== earlier) continue;
      if (JSON.stringify(conditionOf(state)) !== JSON.stringify(told)) return;
      read = last;
    }
  }
}
