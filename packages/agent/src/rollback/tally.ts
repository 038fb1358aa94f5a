import type { Leftover } from '@bunraku/catalog';
import { messageOf, type Log, type LogLevel } from '@bunraku/values';
import type { StoredResource } from '../journal/format.ts';
import { capitalize } from '../transaction/declare.ts';

export type Outcome = 'restored' | 'unchanged' | Leftover['outcome'];

const referenceOf = ({ type, title }: StoredResource): string => `${capitalize(type)}[${title}]`;

/** Logs each step of a rollback, and keeps its result. */
export class Tally {
  restored = 0;
  readonly left: Leftover[] = [];

  constructor(private readonly log: Log) {}

  say(level: LogLevel, resource: StoredResource, message: string): void {
    this.log({ level, source: referenceOf(resource), message });
  }

  restore(resource: StoredResource, message: string): Outcome {
    this.say('notice', resource, message);
    this.restored++;
    return 'restored';
  }

  /** For what has no undo. */
  leave(resource: StoredResource, reason: string): Outcome {
    this.say('warning', resource, `Not undone: ${reason}`);
    return this.note(resource, resource.type === 'exec' ? 'ran' : 'irreversible', reason);
  }

  keep(resource: StoredResource, what: string): Outcome {
    const reason = `${what} has been edited since the run`;
    this.say('warning', resource, `Kept: ${reason}; --force overwrites it`);
    return this.note(resource, 'kept', reason);
  }

  fail(resource: StoredResource, error: unknown, lead = 'Could not restore it'): Outcome {
    this.say('err', resource, `${lead}: ${messageOf(error)}`);
    return this.note(resource, 'failed', messageOf(error));
  }

  private note(resource: StoredResource, outcome: Leftover['outcome'], reason: string): Outcome {
    this.left.push({ resource: referenceOf(resource), outcome, reason });
    return outcome;
  }
}
