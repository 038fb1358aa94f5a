import { plainDataKey, Tagged, type Caller } from '@bunraku/ruby';
import { DiagnosticError, type Hash, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';
import { Break } from '../runtime/control-flow.ts';
import { ANSWERS } from './answers.ts';
import { Crossing } from './crossing.ts';
import { hostOf, type Child } from './host.ts';
import { knownResultsOf, type CodeId } from './known-results.ts';
import { sentTemplatesOf } from './template-message.ts';

/** One compile's conversation with Ruby. */
export class Session {
  readonly crossing: Crossing;
  /** The top scope's variables that Ruby has been given for `scope.to_hash`. */
  readonly sharedTopVariables = new Map<string, Value>();

  private connected: Child | undefined = undefined;
  private current: Call | undefined = undefined;
  private factsSent = false;
  private questions = 0;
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
        this.questions++;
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

  /**
   * Runs a template or function in the scope of `call`. `message` starts with its id. Pure code is not run again on
   * input that it has already answered without asking or telling the compile anything.
   */
  run(call: Call, operation: string, message: readonly Value[]): Value {
    const known = knownResultsOf(this.child);
    const key = this.isPure(call, operation, message[0] as CodeId) ? plainDataKey(message) : undefined;
    const earlier = key === undefined ? undefined : known.get(key);
    if (earlier !== undefined) return earlier;
    const { questions } = this;
    const result = this.call(call, operation, [this.crossing.hold(call), ...message]);
    if (!known.purity.has(message[0] as CodeId)) known.purity.set(message[0] as CodeId, null);
    if (key !== undefined && questions === this.questions) known.set(key, result);
    return result;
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

  private isPure(call: Call, operation: string, code: CodeId): boolean {
    const { purity } = knownResultsOf(this.child);
    if (purity.get(code) === null) purity.set(code, this.call(call, 'pure?', [operation, code]) as boolean);
    return purity.get(code) === true;
  }

  private begin(neededBy: string): Child {
    const child = hostOf(this.compilation.environment).connect(neededBy);
    const forgetsTemplates = sentTemplatesOf(child).trim();
    if (forgetsTemplates) knownResultsOf(child).clear();
    child.process.call('begin_compile', [forgetsTemplates], this.caller);
    return (this.connected = child);
  }
}

const createSession = (compilation: CompilationView): Session => new Session(compilation);

export const sessionOf = ({ compilation }: Call): Session => compilation.state(createSession);
