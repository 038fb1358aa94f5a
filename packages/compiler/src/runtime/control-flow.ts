import { problem, type DiagnosticError, type Span, type Value } from '@bunraku/values';

/** Thrown to leave a body early. It is no `Error`, which would capture a stack each time. */
export abstract class Jump {
  abstract readonly keyword: string;

  constructor(
    readonly value: Value,
    readonly span: Span | undefined,
  ) {}

  /** For a jump that nothing caught. */
  misplaced(): DiagnosticError {
    return problem('misplaced-jump', `${this.keyword}() from a context where this is illegal`, { at: this.span });
  }
}

/** Ends the innermost iteration; iterating functions catch it. */
export class Break extends Jump {
  readonly keyword = 'break';
}

/** Ends the innermost lambda, function, template, class or defined type. */
export class Next extends Jump {
  readonly keyword = 'next';
}

/** Like `Next`, but passes through lambdas. */
export class Return extends Jump {
  readonly keyword = 'return';
}
