import { placeOf, type Place, type Span } from './source.ts';

export interface RelatedPlace {
  /** What the place has to do with the problem: "first declared", "called". */
  readonly label: string;
  readonly place: Place;
}

/** A problem as plain data; text and JSON are made from it at the edge. */
export interface Diagnostic {
  /** A stable kebab-case name for the kind of problem. */
  readonly code: string;
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly place?: Place | undefined;
  /** What to do next. */
  readonly hint?: string | undefined;
  /** Other places involved, then the manifest's call stack from the inside out. */
  readonly related?: readonly RelatedPlace[] | undefined;
}

export interface DiagnosticDetails {
  readonly at?: Span | Place | undefined;
  readonly hint?: string | undefined;
  readonly related?: readonly { readonly label: string; readonly at: Span | Place | undefined }[] | undefined;
}

const toPlace = (at: Span | Place): Place => ('source' in at ? placeOf(at) : at);

function build(
  severity: Diagnostic['severity'],
  code: string,
  message: string,
  details: DiagnosticDetails,
): Diagnostic {
  const related = details.related?.flatMap(({ label, at }) => (at ? [{ label, place: toPlace(at) }] : []));
  return { code, severity, message, place: details.at && toPlace(details.at), hint: details.hint, related };
}

export const errorDiagnostic = (code: string, message: string, details: DiagnosticDetails = {}): Diagnostic =>
  build('error', code, message, details);

export const warningDiagnostic = (code: string, message: string, details: DiagnosticDetails = {}): Diagnostic =>
  build('warning', code, message, details);

const MAX_RELATED = 12;

/** The one error class for what a user can cause. Anything else that is thrown is a fault of ours. */
export class DiagnosticError extends Error {
  constructor(public diagnostic: Diagnostic) {
    super(diagnostic.message);
  }

  /** Called as the error travels outwards: the first place locates it, and later ones form its call stack. */
  locate(at: Span | Place, label?: string): this {
    const { place, related = [] } = this.diagnostic;
    if (!place) {
      this.diagnostic = { ...this.diagnostic, place: toPlace(at) };
    } else if (label !== undefined && related.length < MAX_RELATED) {
      const caller = toPlace(at);
      const last = related.at(-1)?.place ?? place;
      if (caller.file !== last.file || caller.line !== last.line) {
        this.diagnostic = { ...this.diagnostic, related: [...related, { label, place: caller }] };
      }
    }
    return this;
  }
}

/** An error to throw. Code that does not know where it was called from leaves `at` out; its caller fills it in. */
export const problem = (code: string, message: string, details?: DiagnosticDetails): DiagnosticError =>
  new DiagnosticError(errorDiagnostic(code, message, details));

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
