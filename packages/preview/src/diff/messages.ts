/** What passes between a comparison and its workers. */
import type { CompilerSettings } from '@bunraku/compiler';
import type { Question } from '@bunraku/site';
import type { ExportRecord } from '@bunraku/store/light';
import type { Diagnostic } from '@bunraku/values';
import type { Change } from '../compare/index.ts';
import type { Relocation } from '../trial/relocation.ts';
import type { Side } from './sides.ts';

export const SIDES = ['from', 'to'] as const;
export type SideName = (typeof SIDES)[number];

export interface DiffPlan extends Readonly<Record<SideName, Side>> {
  readonly settings: CompilerSettings;
  /** Of `vardir`. */
  readonly relocation: Relocation;
  /** Where parsed code goes that is not in the site's own cache, which is only read. */
  readonly cacheDirectory: string;
}

export interface SideQuestion {
  readonly side: SideName;
  readonly question: Question;
}

export interface SideAnswer {
  readonly answer: unknown;
  /** Texts in the answer that the compiles which made them knew to be secret. */
  readonly secrets: readonly string[];
}

export interface Failure {
  /** The label of the side that failed, if one is to blame. */
  readonly side: string | undefined;
  readonly diagnostic: Diagnostic;
}

export interface NodeExports {
  readonly records: readonly ExportRecord[];
  readonly secrets: readonly string[];
}

export type Verdict = { readonly changes: readonly Change[] } | { readonly failures: readonly Failure[] };

export interface NodeOutcome {
  readonly verdict: Verdict;
  /** Absent for a side that was not compiled, or failed. */
  readonly exports: Partial<Record<SideName, NodeExports>>;
}
