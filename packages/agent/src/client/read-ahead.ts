import { MAX_FILE_BATCH, type Catalog } from '@bunraku/catalog';
import { flatten } from '@bunraku/values';

/** After this long an answer is asked for again, or a slow run would fetch content that no longer fits it. */
const FRESH_MS = 10_000;
const SERVED = /^puppet:\/\/\/+(.*[^/])\/*$/s;
/** Those that shape the question. A file that is compared by its time may be too large to be hashed on spec. */
const PARAMETERS = ['checksum', 'links', 'source_permissions'];

/** For each path that a `file` takes from the agent's own server, those that will be asked about in the same way. */
function kindredPaths({ resources }: Catalog): Map<string, Set<string>> {
  const kinds = new Map<string, Set<string>>();
  const kindred = new Map<string, Set<string>>();
  for (const { type, parameters } of resources) {
    const sources = type === 'File' ? parameters.get('source') : undefined;
    if (sources === undefined || parameters.get('ensure') === 'absent') continue;
    const key = PARAMETERS.map((name) => parameters.get(name))
      .map((value) => (typeof value === 'string' ? value : ''))
      .join();
    const kind = kinds.get(key) ?? new Set();
    kinds.set(key, kind);
    for (const source of flatten(sources)) {
      const path = typeof source === 'string' ? SERVED.exec(source)?.[1] : undefined;
      if (path !== undefined && !kindred.has(path)) kindred.set(path, kind.add(path));
    }
  }
  return kindred;
}

/** Asks about the files of a catalog together, when the first of them has its turn. */
export class ReadAhead<Answer> {
  private kindred: Map<string, Set<string>> | undefined;
  /** By the way of asking and the path. */
  private readonly answers = new Map<string, { readonly answer: Answer | undefined; readonly askedAt: number }>();
  private reach = MAX_FILE_BATCH;

  constructor(private readonly catalog: Catalog) {}

  /** Undefined if `path` is to be asked about alone. */
  async about(
    path: string,
    way: string,
    ask: (paths: string[]) => Promise<readonly Answer[]>,
  ): Promise<Answer | undefined> {
    const upcoming = (this.kindred ??= kindredPaths(this.catalog)).get(path);
    upcoming?.delete(path);
    const askedAt = performance.now();
    const isFresh = (other: string): boolean =>
      askedAt - (this.answers.get(`${way} ${other}`)?.askedAt ?? -Infinity) < FRESH_MS;
    if (!isFresh(path)) {
      const paths = [path];
      for (const other of upcoming ?? []) {
        if (paths.length === this.reach) break;
        if (!isFresh(other)) paths.push(other);
      }
      this.reach = Math.min(2 * this.reach, MAX_FILE_BATCH);
      if (paths.length === 1) return undefined;
      const answers = await ask(paths);
      paths.forEach((each, index) => this.answers.set(`${way} ${each}`, { answer: answers[index], askedAt }));
    }
    return this.answers.get(`${way} ${path}`)?.answer;
  }

  /** The server may serve this machine's own files. More changes tend to follow, so it then looks less far ahead. */
  forget(): void {
    this.answers.clear();
    this.reach = 1;
  }
}
