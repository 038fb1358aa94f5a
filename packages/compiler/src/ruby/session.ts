import { Tagged, type Caller } from '@bunraku/ruby';
import { DiagnosticError, type Hash, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';
import { Break } from '../evaluator/control-flow.ts';
import { ANSWERS } from './answers.ts';
import { Crossing } from './crossing.ts';
import { hostOf, type Child } from './host.ts';
import { sentTemplatesOf } from './template-message.ts';

/** One compile's conversation with Ruby. */
export class Session {
  readonly crossing: Crossing;
  /** The top scope's variables that Ruby has been given for `scope.to_hash`. */
  readonly sharedTopVariables = new Map<string, Value>();

  private connected: Child | undefined = undefined;
  private current: Call | undefined = undefined;
  private factsSent = false;
  private readonly facts: Hash;
  private readonly caller: Caller;

  constructor(readonly compilation: CompilationView) {
    this.facts = compilation.topScope.lookup('facts') as Hash;
    this.crossing = new Crossing({
      callBlock: (block, args) => this.call(this.current!, 'call_block', [block, args]),
      parseType: (text) => compilation.parseType(text),
    });
    const host = hostOf(compilation.environment);
    this.caller = {
      codec: this.crossing,
      deadline: compilation.deadline,
      answer: (question, args) => {
        const answer = ANSWERS[question];
        return answer ? answer(this, args) : host.answer(question, args);
      },
      exceptionClassOf(error) {
        if (error instanceof Break) return 'StopIteration';
        return error instanceof DiagnosticError ? 'Bunraku::ManifestError' : undefined;
      },
    };
  }

  /** The manifest's call that Ruby is serving. */
  get activeCall(): Call {
    return this.current!;
  }

  /** The child, once `connect` has been called. */
  get child(): Child {
    return this.connected!;
  }

  connect(neededBy: string): Child {
    if (this.connected) return this.connected;
    try {
      return this.begin(neededBy);
    } catch (error) {
      // A child that died while it was idle is no fault of this compile.
      if (error instanceof DiagnosticError && error.diagnostic.code === 'ruby-crashed') return this.begin(neededBy);
      throw error;
    }
  }

  /** An error is placed in Ruby's file, and names the manifest's line as its caller. */
  call(call: Call, operation: string, args: readonly Value[]): Value {
    const outer = this.current;
    this.current = call;
    try {
      return this.child.process.call(operation, args, this.caller);
    } catch (error) {
      throw error instanceof DiagnosticError && call.span ? error.locate(call.span, 'called') : error;
    } finally {
      this.current = outer;
    }
  }

  /** The call that a scope's handle stands for; `null` is the top scope. */
  callOf(handle: Value | undefined): Call {
    if (handle !== null) return this.crossing.heldAs<Call>(handle);
    return { compilation: this.compilation, scope: this.compilation.topScope, span: this.current?.span };
  }

  /** For a variable or an argument about to be sent: `$facts` is large, and crosses once in a compile. */
  share(value: Value): Value {
    if (value !== this.facts) return value;
    const fields = this.factsSent ? [] : [value];
    this.factsSent = true;
    return new Tagged('facts', fields);
  }

  private begin(neededBy: string): Child {
    const child = hostOf(this.compilation.environment).connect(neededBy);
    child.process.call('begin_compile', [sentTemplatesOf(child).trim()], this.caller);
    return (this.connected = child);
  }
}

const createSession = (compilation: CompilationView): Session => new Session(compilation);

export const sessionOf = ({ compilation }: Call): Session => compilation.state(createSession);
