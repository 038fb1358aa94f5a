import { problem, type DiagnosticError } from '@bunraku/values';

export const tooSlow = (seconds: number): DiagnosticError =>
  problem('query-too-slow', `The query is too slow: it was stopped at the limit of ${seconds} seconds`, {
    hint: 'Narrow it by certname, type, title or name.',
  });
