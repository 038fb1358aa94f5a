import type { ExportFilter } from '@bunraku/catalog';
import { isArray, stringify, type Value } from '@bunraku/values';
import type { Resource } from './resource.ts';

/** The key under which an index lists what any query might match: a list can hold patterns and types. */
const UNINDEXED = '\0';

interface Index {
  /** How much of the log it covers. */
  length: number;
  readonly positions: Map<string, number[]>;
}

/** The tags that `tag == value` asks for, any one of which is enough. */
export const wantedTags = (value: Value): string[] =>
  (isArray(value) ? value : [value]).map((tag) => stringify(tag).toLowerCase());

export const attributeOf = (resource: Resource, name: string): Value =>
  name === 'title' ? resource.title : (resource.settings.get(name)?.value ?? null);

function keysOf(resource: Resource, attribute: string): Iterable<string> {
  if (attribute === 'tag') {
    const tags = new Set<string>();
    for (let owner: Resource | undefined = resource; owner; owner = owner.scope?.resource) {
      for (const tag of owner.tags()) tags.add(tag);
    }
    return tags;
  }
  const value = attributeOf(resource, attribute);
  if (isArray(value)) return value.map((item) => (typeof item === 'string' ? item.toLowerCase() : UNINDEXED));
  return typeof value === 'string' ? [value.toLowerCase()] : [];
}

/**
 * The resources of one type, each listed when it is declared and again when it changes. A collector reads on from
 * where it stopped, through an index where its query allows, so many collectors over many resources stay linear.
 */
export class ChangeLog {
  private readonly entries: Resource[] = [];
  private readonly unread = new Set<Resource>();
  private readonly indexes = new Map<string, Index>();
  private allChanged = false;

  note(resource: Resource): void {
    this.unread.add(resource);
  }

  noteAll(): void {
    this.allChanged = true;
  }

  /** The resources listed from position `from` on that may match, in catalog order, and the position to go on from. */
  read(filter: ExportFilter | undefined, from: number): { candidates: Resource[]; next: number } {
    const { entries, unread } = this;
    if (this.allChanged) for (const resource of entries) unread.add(resource);
    this.allChanged = false;
    for (const resource of unread) entries.push(resource);
    unread.clear();
    if (from === entries.length) return { candidates: [], next: from };
    const listed = (filter && this.narrow(filter, from)) ?? entries.slice(from);
    return { candidates: [...new Set(listed)].sort((a, b) => a.index - b.index), next: entries.length };
  }

  /** Undefined when no index helps. */
  private narrow(filter: ExportFilter, from: number): Resource[] | undefined {
    if ('left' in filter) {
      const [left, right] = [this.narrow(filter.left, from), this.narrow(filter.right, from)];
      if (filter.operator === 'or') return left && right && left.concat(right);
      return left && (!right || left.length < right.length) ? left : right;
    }
    const { operator, attribute, value } = filter;
    if (operator !== '==' || (attribute !== 'tag' && typeof value !== 'string')) return undefined;
    const { positions } = this.indexOf(attribute);
    const found: Resource[] = [];
    for (const key of [...wantedTags(value), UNINDEXED]) {
      const listed = positions.get(key) ?? [];
      for (let at = listed.length - 1; at >= 0 && listed[at]! >= from; at--) found.push(this.entries[listed[at]!]!);
    }
    return found;
  }

  private indexOf(attribute: string): Index {
    let index = this.indexes.get(attribute);
    if (!index) this.indexes.set(attribute, (index = { length: 0, positions: new Map() }));
    for (; index.length < this.entries.length; index.length++) {
      for (const key of keysOf(this.entries[index.length]!, attribute)) {
        const listed = index.positions.get(key);
        if (listed) listed.push(index.length);
        else index.positions.set(key, [index.length]);
      }
    }
    return index;
  }
}
