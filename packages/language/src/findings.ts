import { errorDiagnostic, warningDiagnostic } from '@bunraku/values';
import type { Diagnostic, Source } from '@bunraku/values';
import type { Located } from './ast.ts';

/** How deep brackets, blocks and interpolations may lie inside one another. */
export const MAX_NESTING = 128;
const MAX_FINDINGS_OF_A_SEVERITY = 100;

export interface Finding {
  readonly code: string;
  readonly message: string;
  readonly at: Located;
  readonly hint?: string | undefined;
  /** Where the construct that was left open began. */
  readonly opened?: Located | undefined;
}

/** A finding that ends the statement in which it arises or, past a limit, all reading. */
export class FatalFinding extends Error {
  readonly isPastLimit: boolean;

  constructor(
    readonly finding: Finding,
    { isPastLimit = false } = {},
  ) {
    super(finding.message);
    this.isPastLimit = isPastLimit;
  }
}

export const nestedTooDeeply = (at: Located, limit = MAX_NESTING): FatalFinding =>
  new FatalFinding(
    { code: 'nested-too-deeply', message: `The code is nested more than ${limit} levels deep`, at },
    { isPastLimit: true },
  );

/** Collects what the lexer, the grammar and the checks find in one source. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  private errors = 0;
  private warnings = 0;

  constructor(private readonly source: Source) {}

  get hasErrors(): boolean {
    return this.errors > 0;
  }

  get isFull(): boolean {
    return this.errors >= MAX_FINDINGS_OF_A_SEVERITY;
  }

  error(code: string, at: Located, message: string, hint?: string): void {
    this.add({ code, at, message, hint });
  }

  warning(code: string, { offset, length }: Located, message: string, hint?: string): void {
    if (++this.warnings > MAX_FINDINGS_OF_A_SEVERITY) return;
    this.diagnostics.push(warningDiagnostic(code, message, { at: { source: this.source, offset, length }, hint }));
  }

  add({ code, message, at, hint, opened }: Finding): void {
    if (++this.errors > MAX_FINDINGS_OF_A_SEVERITY) return;
    const { source } = this;
    const isElsewhere = opened && source.lineAt(opened.offset) !== source.lineAt(at.offset);
    const related = isElsewhere ? [{ label: 'opened', at: { source, offset: opened.offset, length: 1 } }] : undefined;
    const span = { source, offset: at.offset, length: at.length };
    this.diagnostics.push(errorDiagnostic(code, message, { at: span, hint, related }));
  }
}

export const firstError = (diagnostics: readonly Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === 'error');
