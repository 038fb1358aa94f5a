// Which resources the run's tags and the catalog's schedules leave out.
import type { CatalogResource } from '@bunraku/catalog';
import { placeOfResource } from '@bunraku/catalog/graph';
import { problem, stringify } from '@bunraku/values';
import type { Schedule } from '../providers/schedule.ts';
import type { Inventory } from './inventory.ts';
import type { RunResource } from './run-resource.ts';
import type { RunState } from './run-state.ts';
import type { TransactionSettings } from './settings.ts';

const tagSet = (tags: readonly string[]): Set<string> => new Set(tags.map((tag) => tag.toLowerCase()));

export class Selection {
  private readonly tags: ReadonlySet<string>;
  private readonly skipTags: ReadonlySet<string>;

  /** Throws if any resource names a schedule that does not exist. */
  constructor(
    private readonly settings: TransactionSettings,
    private readonly inventory: Inventory,
    private readonly state: RunState,
  ) {
    this.tags = tagSet(settings.tags);
    this.skipTags = tagSet(settings.skipTags);
    for (const resource of inventory.all()) this.scheduleOf(resource);
  }

  /** Why it is left out, if it is. A container has no `resource`. */
  exclusion({ tags }: CatalogResource, resource: RunResource | undefined): string | undefined {
    if (this.skipTags.size > 0 && tags.some((tag) => this.skipTags.has(tag))) {
      return `Skipping with skip tags ${[...this.skipTags].join(', ')}`;
    }
    if (this.tags.size > 0 && !tags.some((tag) => this.tags.has(tag))) {
      return `Not tagged with ${[...this.tags].join(', ')}`;
    }
    if (!resource || this.settings.ignoreSchedules) return undefined;
    const due = this.scheduleOf(resource)?.isDue(
      new Date((this.state.checked.get(resource.ref) ?? 0) * 1000),
      new Date(),
    );
    return due === false ? 'Not scheduled' : undefined;
  }

  private scheduleOf({ parameters, ref, declaration }: RunResource): Schedule | undefined {
    const name = parameters.get('schedule');
    if (name === undefined || name === false) return undefined;
    const schedule = this.inventory.find('schedule', stringify(name));
    if (schedule) return schedule.spec as Schedule;
    const message = `Could not find schedule ${stringify(name)}, which ${ref} names`;
    throw problem('unknown-schedule', message, { at: placeOfResource(declaration) });
  }
}
