import type { QueryRequest } from '@bunraku/query';
import type { Diagnostic } from '@bunraku/values';
import type { StoreLocation } from '../location.ts';
import type { Heading } from './answer.ts';

export interface Task {
  readonly location: StoreLocation;
  readonly request: QueryRequest;
  readonly seconds: number;
  readonly pretty: boolean;
}

/** Each is answered by one reply. */
export type Order = Task | 'more';

/** The texts of the pieces make up one JSON array. */
export interface Piece extends Heading {
  readonly text: string;
  readonly last: boolean;
}

export type Reply = Piece | { readonly failure: Diagnostic };
