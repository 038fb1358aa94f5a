import { DiagnosticError, errorDiagnostic, messageOf } from '@bunraku/values';

/** The database could not be reached, or refused a statement. Only the driver's message is kept: its details quote rows. */
export class StoreFailure extends DiagnosticError {
  readonly reason: string;

  constructor(cause: unknown) {
    // A host with several addresses fails with one error for each, and no message of its own.
    const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
    super(errorDiagnostic('store-unavailable', `The store failed: ${reason}`));
    this.reason = reason;
  }
}
