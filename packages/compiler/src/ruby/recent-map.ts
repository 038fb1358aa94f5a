const OVERHEAD_BYTES = 100;

interface Entry<Item> {
  readonly item: Item;
  readonly bytes: number;
}

/** A cache bounded by size. It has two generations, and what is not asked for during one is dropped. */
export class RecentMap<Item> {
  private recent = new Map<string, Entry<Item>>();
  private older = new Map<string, Entry<Item>>();
  private bytes = 0;

  constructor(private readonly generationBytes: number) {}

  get(key: string): Item | undefined {
    const recent = this.recent.get(key);
    const entry = recent ?? this.older.get(key);
    if (entry && !recent) this.keep(key, entry);
    return entry?.item;
  }

  /** An item that would crowd out many others is not kept. */
  set(key: string, item: Item, itemBytes: number): void {
    const bytes = OVERHEAD_BYTES + key.length + itemBytes;
    if (bytes <= this.generationBytes / 16) this.keep(key, { item, bytes });
  }

  private keep(key: string, entry: Entry<Item>): void {
    if ((this.bytes += entry.bytes) > this.generationBytes) {
      [this.older, this.recent, this.bytes] = [this.recent, new Map(), entry.bytes];
    }
    this.recent.set(key, entry);
  }
}
