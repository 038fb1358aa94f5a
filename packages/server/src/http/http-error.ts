import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';

const PREFIXES: Readonly<Record<number, string>> = { 400: 'Bad Request: ', 404: 'Not Found: ', 500: 'Server Error: ' };

/** A refusal with its status. Agents act on `issueKind`, and print the message. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly issueKind = 'RUNTIME_ERROR',
  ) {
    super(message);
  }

  /** In Puppet's form. */
  get body(): string {
    return JSON.stringify({ message: `${PREFIXES[this.status] ?? ''}${this.message}`, issue_kind: this.issueKind });
  }
}

export const isStoreFailure = (error: unknown): boolean =>
  error instanceof DiagnosticError && error.diagnostic.code === 'store-unavailable';

export const badRequest = (message: string): HttpError => new HttpError(400, message);

export const notFound = (what: string): HttpError => new HttpError(404, `Could not find ${what}`, 'RESOURCE_NOT_FOUND');

/** A problem is a 500, except for those with the codes listed, which the client has caused. */
export async function blamingClient<Result>(
  codes: readonly string[] | 'all',
  task: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await task();
  } catch (error) {
    const blamed = error instanceof DiagnosticError && (codes === 'all' || codes.includes(error.diagnostic.code));
    throw blamed ? badRequest(summarizeDiagnostic(error.diagnostic)) : error;
  }
}
