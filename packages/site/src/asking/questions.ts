/** What a compile may ask of the store. Questions and answers cross threads, so both are plain data. */
import type { ReadableStore } from '@bunraku/store';
import type { TermQuery } from '@bunraku/store/light';
import { problem } from '@bunraku/values';

const ANSWERS = {
  catalog: (store: ReadableStore, node: string) => store.nodes.catalog(node),
  exports: (store: ReadableStore, query: TermQuery) => store.exports.collect(query),
  query: (store: ReadableStore, query: string) => store.queries.forCatalog(query),
};

type Kind = keyof typeof ANSWERS;

export type Question = { [Each in Kind]: { kind: Each; subject: Parameters<(typeof ANSWERS)[Each]>[1] } }[Kind];

/** Blocks until the store has answered. */
export type Ask = <Asked extends Question>(question: Asked) => Awaited<ReturnType<(typeof ANSWERS)[Asked['kind']]>>;

export async function answerFrom(store: ReadableStore | undefined, { kind, subject }: Question): Promise<unknown> {
  if (store) return ANSWERS[kind](store, subject as never);
  throw problem('no-store', 'This needs the store, and there is none', {
    hint: "Give the server's --vardir or --database.",
  });
}
