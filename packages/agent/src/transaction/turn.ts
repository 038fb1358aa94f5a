import type { CatalogResource, ReportEvent, ResourceStatus } from '@bunraku/catalog';
import type { Step } from '@bunraku/catalog/graph';
import type { Recorded } from '../journal/writer.ts';
import type { Plan } from '../providers/provider.ts';
import { timestamp } from './reporter.ts';
import type { RunResource } from './run-resource.ts';

/** A way in which a resource can stop those that depend on it. */
export type Obstacle = 'failure' | 'noop';

const NO_EVENTS: readonly ReportEvent[] = [];

const countOf = (events: readonly ReportEvent[], matches: (event: ReportEvent) => boolean): number =>
  events.length === 0 ? 0 : events.filter(matches).length;

/** What happens at one step of a run. The start and end of a container have no `resource`. */
export class Turn {
  finished = false;
  skipped = false;
  restarted = false;
  failed = false;
  failedToRestart = false;
  /** Found out of sync, and left so by noop. */
  withheld = false;
  events = NO_EVENTS;
  seconds: number | null = null;
  time = '';
  /** Events received, and how many of them were real. */
  received = 0;
  receivedReal = 0;
  /** Events to pass on. */
  sent = 0;
  sentReal = 0;
  /** Set when a neighbour's turn has already journaled and begun this one's changes. */
  early: { readonly plan: Plan; readonly recorded: Recorded | undefined } | undefined;
  /** The direct predecessors that are an obstacle or lie behind one. Longer lists would not be linear in the graph. */
  private behind: Partial<Record<Obstacle, Turn[]>> | undefined;
  protected announced: Partial<Record<Obstacle, boolean>> | undefined;

  constructor(
    /** For a resource generated during the run, its parent's. */
    readonly step: Step,
    readonly declaration: CatalogResource,
    readonly resource: RunResource | undefined,
  ) {}

  isBehind(obstacle: Obstacle): boolean {
    return this.behind?.[obstacle] !== undefined;
  }

  follow(earlier: Turn): void {
    if (earlier.failed || earlier.isBehind('failure')) ((this.behind ??= {}).failure ??= []).push(earlier);
    if (earlier.withheld || earlier.isBehind('noop')) ((this.behind ??= {}).noop ??= []).push(earlier);
  }

  receiveFrom(earlier: Turn): void {
    this.received += earlier.sent;
    this.receivedReal += earlier.sentReal;
  }

  send(real: boolean): void {
    this.sent++;
    if (real) this.sentReal++;
  }

  /** The obstacles before it, at any distance, that no earlier call on any turn has returned. */
  unannounced(obstacle: Obstacle): Turn[] {
    const found: Turn[] = [];
    const reached: Turn[] = [this];
    for (const turn of reached) {
      for (const earlier of turn.behind?.[obstacle] ?? []) {
        if (earlier.announced?.[obstacle]) continue;
        (earlier.announced ??= {})[obstacle] = true;
        if (obstacle === 'failure' ? earlier.failed : earlier.withheld) found.push(earlier);
        reached.push(earlier);
      }
    }
    return found;
  }

  record(event: Pick<ReportEvent, 'name' | 'status' | 'message'> & Partial<ReportEvent>): void {
    const full: ReportEvent = {
      audited: false,
      property: null,
      previous_value: null,
      desired_value: null,
      historical_value: null,
      time: timestamp(),
      redacted: null,
      corrective_change: false,
      ...event,
    };
    this.events = [...this.events, full];
    if (event.status === 'failure') this.failed = true;
  }

  /** Logs an error and fails the resource. */
  fail(message: string, name = 'resource_error'): void {
    this.resource!.log('err', message);
    this.record({ name, status: 'failure', message: this.resource!.scrub(message) });
  }

  status(): ResourceStatus {
    const { declaration, events } = this;
    const resource = this.resource!;
    const changes = countOf(events, (event) => event.status === 'success');
    const differences = countOf(events, (event) => event.status !== 'audit');
    return {
      title: declaration.title,
      file: declaration.file ?? null,
      line: declaration.line ?? null,
      resource: resource.ref,
      resource_type: declaration.type,
      provider_used: (resource.validated ? resource.provider.naming?.provider(resource.spec) : undefined) ?? null,
      containment_path: resource.containmentPath,
      evaluation_time: this.seconds,
      tags: declaration.tags,
      time: this.time || timestamp(),
      failed: this.failed,
      failed_to_restart: this.failedToRestart,
      changed: changes > 0,
      out_of_sync: differences > 0,
      skipped: this.skipped,
      change_count: changes,
      out_of_sync_count: differences,
      events,
      corrective_change: events.some((event) => event.corrective_change),
    };
  }
}
