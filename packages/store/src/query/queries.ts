import { Readable } from 'node:stream';
import type { QueryRequest } from '@bunraku/query';
import { DiagnosticError, problem } from '@bunraku/values';
import type { StoreLocation } from '../location.ts';
import type { Heading } from './answer.ts';
import { Lane } from './lane.ts';
import type { Piece } from './messages.ts';

export const QUERY_SECONDS = { usual: 20, most: 600 } as const;
const CATALOG_SECONDS = 60;
const AT_ONCE = 4;
/** A reader that takes nothing for this long loses its place. */
const STALLED_MS = 60_000;
const MAX_WHOLE_CHARACTERS = 2 ** 27;

export interface QueryOptions {
  /** How long the store may take to give the first megabyte of the answer, and each one after. */
  readonly seconds?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly pretty?: boolean | undefined;
  /** Waits for a reader however long it pauses, as a pager does. */
  readonly patient?: boolean | undefined;
}

export interface Answer extends Heading {
  /** An array, with one row a line unless it is `pretty`. A stream must be read to its end, or destroyed. */
  readonly json: string | Readable;
}

async function whole({ json }: Answer): Promise<string> {
  if (typeof json === 'string') return json;
  let text = '';
  for await (const piece of json) {
    text += piece as string;
    if (text.length <= MAX_WHOLE_CHARACTERS) continue;
    throw problem('limit-exceeded', `The answer to the query exceeds the limit of ${MAX_WHOLE_CHARACTERS >> 20} MiB`, {
      hint: 'Ask only for the fields that you need, as in resources[certname, title] { … }.',
    });
  }
  return text;
}

/**
 * Answers PQL and PuppetDB's arrays, in other processes, so that no query can hold this one up. Throws
 * `invalid-query`, `query-too-slow`, `queries-busy` or `store-unavailable`.
 */
export class Queries {
  private readonly lanes = { people: new Lane(AT_ONCE), catalogs: new Lane(AT_ONCE) };

  constructor(private readonly location: StoreLocation) {}

  open(request: QueryRequest, options: QueryOptions = {}): Promise<Answer> {
    return this.run(this.lanes.people, request, options);
  }

  /** The whole answer, as JSON. */
  async json(request: QueryRequest, options?: QueryOptions): Promise<string> {
    return whole(await this.open(request, options));
  }

  /** As `json`, with the heading. */
  async whole(request: QueryRequest): Promise<Heading & { json: string }> {
    const answer = await this.open(request);
    return { ...answer, json: await whole(answer) };
  }

  /** As `json`, but it never waits for the queries of people and dashboards. */
  async forCatalog(query: string): Promise<string> {
    return whole(await this.run(this.lanes.catalogs, { query }, { seconds: CATALOG_SECONDS }));
  }

  close(): void {
    for (const lane of Object.values(this.lanes)) lane.close();
  }

  private async run(lane: Lane, request: QueryRequest, options: QueryOptions): Promise<Answer> {
    const { seconds = QUERY_SECONDS.usual, signal, pretty = false } = options;
    const helper = await lane.take(seconds);
    let [held, stalled]: [boolean, NodeJS.Timeout?] = [true];
    const abandon = (): void => helper.stop(signal!.reason as Error);
    const release = (finished: boolean): void => {
      clearTimeout(stalled);
      signal?.removeEventListener('abort', abandon);
      if (held) lane.giveBack(helper, finished);
      held = false;
    };
    if (signal?.aborted) release(true);
    signal?.throwIfAborted();
    signal?.addEventListener('abort', abandon);

    let first: Piece;
    try {
      first = await helper.ask({ location: this.location, request, seconds, pretty }, seconds);
    } catch (error) {
      // Any other failure may have left a statement open, and with it an old view of the store.
      release(error instanceof DiagnosticError && error.diagnostic.code === 'invalid-query');
      throw error;
    }
    const heading = { labels: first.labels, total: first.total };
    if (first.last) {
      release(true);
      return { ...heading, json: first.text };
    }

    const deliver = ({ text, last }: Piece): void => {
      if (last) release(true);
      else if (!options.patient) stalled = setTimeout(() => json.destroy(), STALLED_MS);
      json.push(text);
      if (last) json.push(null);
    };
    const json: Readable = new Readable({
      encoding: 'utf8',
      read() {
        clearTimeout(stalled);
        helper.ask('more', seconds).then(deliver, (error: Error) => json.destroy(error));
      },
      destroy(error, done) {
        release(false);
        done(error);
      },
    });
    deliver(first);
    return { ...heading, json };
  }
}
