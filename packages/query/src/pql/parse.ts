import { Source, type Span, type Value } from '@bunraku/values';
import { EOF, Lexer } from 'chevrotain';
import { keepWithin, refusal } from '../limits.ts';
import { Grammar } from './grammar.ts';
import { CLOSERS, OPENERS, TOKENS } from './tokens.ts';

/** A query in the array form, and where in its text each clause was written, if that is known. */
export interface Arrays {
  readonly root: Value;
  readonly places: ReadonlyMap<Value, Span>;
}

let tools: { lexer: Lexer; grammar: Grammar } | undefined;

export function parsePql(text: string): Arrays {
  const { lexer, grammar } = (tools ??= {
    lexer: new Lexer(TOKENS, { positionTracking: 'onlyOffset', recoveryEnabled: false }),
    grammar: new Grammar(),
  });
  const source = new Source('query', text);
  const invalid = (reason: string, offset: number, length: number, hint?: string): Error =>
    refusal(`The query is not valid PQL: ${reason}`, { at: { source, offset, length }, hint });

  const { tokens, errors } = lexer.tokenize(text);
  if (errors[0]) {
    const character = String.fromCodePoint(text.codePointAt(errors[0].offset)!);
    const reason = `'"`.includes(character) ? 'a string is not closed' : `'${character}' has no meaning here`;
    throw invalid(reason, errors[0].offset, 1);
  }
  let depth = 0;
  for (const { tokenType } of tokens) {
    if (OPENERS.includes(tokenType)) keepWithin('brackets', ++depth, 'The depth of the query');
    else if (CLOSERS.includes(tokenType)) depth--;
  }

  const places = new Map<Value, Span>();
  Object.assign(grammar, { source, places, input: tokens });
  const root = grammar.query();
  const [error] = grammar.errors;
  if (!error) return { root, places };
  const { tokenType, startOffset, image } = error.token;
  if (tokenType === EOF) throw invalid(error.message, text.trimEnd().length, 1);
  const shouted = /^(?:AND|OR|IN|IS|ORDER|GROUP|LIMIT|OFFSET|ASC|DESC)$/.test(image);
  throw invalid(error.message, startOffset, image.length, shouted ? 'Keywords are in lower case.' : undefined);
}
