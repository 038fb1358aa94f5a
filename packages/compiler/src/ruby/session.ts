import type { Caller } from '@bunraku/ruby';
import { DiagnosticError, isArray, problem, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';
import { THE_PLACE } from '../loader/environment.ts';
import { Break } from '../runtime/control-flow.ts';
import { ANSWERS, isHousekeeping } from './answers.ts';
import { CodeSource } from './code-source.ts';
import { Crossing, keyOf } from './crossing.ts';
import { FrozenValues } from './frozen-values.ts';
import { rubyHostOf, type RubyHost } from './host.ts';
import type { Exchange } from './known-results.ts';
import { LargeValues } from './large-values.ts';
import type { RubySignatures } from './signatures.ts';

/** A template or function that Ruby is serving. */
interface Run {
  readonly call: Call;
  readonly code: CodeSource;
  /** A function's, as the manifest gave them. */
  readonly args: readonly Value[];
}

function exceptionClassOf(error: unknown): string | undefined {
  if (error instanceof Break) return 'StopIteration';
  return error instanceof DiagnosticError ? 'Bunraku::ManifestError' : undefined;
}

/** Their answers hold the path of a manifest. */
const ABOUT_PLACES = new Set(['place', 'resource_details']);

/** A legacy function's is the whole answer, and a template's message starts with its code. */
function codeIn(answer: Value): CodeSource | undefined {
  const first = isArray(answer) ? answer[0] : answer;
  return first instanceof CodeSource ? first : undefined;
}

/** One compile's conversation with Ruby. */
export class Session {
  readonly crossing: Crossing;
  readonly large = new LargeValues();
  readonly frozen: FrozenValues;
  /** Of the functions called so far, by name. */
  readonly signatures = new Map<string, RubySignatures>();

  private readonly host: RubyHost;
  private current: Run | undefined = undefined;
  private changesInPlace = 0;

  constructor(readonly compilation: CompilationView) {
    this.host = rubyHostOf(compilation.environment.files);
    this.frozen = new FrozenValues(compilation.environment);
    this.crossing = new Crossing({
      callBlock: (block, args) =>
        this.inRuby('call_block', [block, args], (question, details) => this.answer(question, details)),
      parseType: (text) => compilation.parseType(text),
      takeBack: (number) => this.frozen.takeBack(number),
    });
  }

  get active(): Run {
    return this.current!;
  }

  /** Runs a template or function in the scope of `call`, unless its outcome is known. `input` starts with its code. */
  run(call: Call, operation: string, input: readonly Value[], args: readonly Value[] = []): Value {
    const outer = this.current;
    const code = input[0] as CodeSource;
    this.current = { call, code, args };
    if (code.discloses) this.compilation.environment.note(code.discloses);
    try {
      return this.replayOrRun(call, operation, this.frozen.substitute(input, code.writesYaml) as readonly Value[]);
    } finally {
      this.current = outer;
    }
  }

  /** The call that a scope's handle stands for: `null` is the top scope, and 0 the scope of the active call. */
  callOf(handle: number | null): Call {
    if (handle === 0) return this.active.call;
    if (handle !== null) return this.crossing.heldAs<Call>(handle);
    return { compilation: this.compilation, scope: this.compilation.topScope, span: this.active.call.span };
  }

  private replayOrRun(call: Call, operation: string, input: readonly Value[]): Value {
    const { known } = this.host;
    // The code and the length of the input tell the operation.
    const key = known && keyOf(input);
    const exchanges: Exchange[] = [];
    const exchange = (question: string, args: readonly Value[]): Exchange =>
      exchanges[exchanges.push(this.exchange(question, args, key !== undefined)) - 1]!;
    const earlier = key === undefined ? undefined : known!.replay(key, exchange);
    if (earlier !== undefined) return earlier;

    let heard = 0;
    const { returned } = this.frozen;
    const reply = this.inRuby(operation, [this.crossing.hold(call), ...input], (question, args) => {
      if (isHousekeeping(question, args)) return this.answer(question, args);
      // What the replay has already asked has had its effects, and must not have them twice.
      const made = exchanges[heard++] ?? exchange(question, args);
      if (made.question !== question) throw problem('ruby-error', 'Ruby was redefined while this code was running');
      if ('error' in made.outcome) throw made.outcome.error;
      return made.outcome.answer;
    });
    this.frozen.leaveIfThawed();
    const [result, repeatable] = reply as [Value, boolean];
    // Keeping a frozen value that came back would cost as much as its crossing.
    if (repeatable && key !== undefined && returned === this.frozen.returned)
      this.host.known?.record(key, exchanges, result);
    return result;
  }

  private exchange(question: string, args: readonly Value[], needsKey: boolean): Exchange {
    if (question === 'changed') this.changesInPlace++;
    const { changesInPlace } = this;
    try {
      const answer = this.withFrozen(this.answer(question, args) ?? null);
      const disclosed = ABOUT_PLACES.has(question) ? THE_PLACE : codeIn(answer)?.discloses;
      if (disclosed) this.compilation.environment.note(disclosed);
      // Other Ruby may have run meanwhile, and changed what this code holds or calls.
      const isUndisturbed = changesInPlace === this.changesInPlace && this.host.known !== undefined;
      return { question, args, outcome: { answer }, key: needsKey && isUndisturbed ? keyOf(answer) : undefined };
    } catch (error) {
      // Ruby may rescue it, and read the paths in its message.
      this.compilation.environment.note(THE_PLACE);
      return { question, args, outcome: { error }, key: undefined };
    }
  }

  /** Two answers are never one object to Ruby, which YAML would show. */
  private withFrozen(answer: Value): Value {
    return this.active.code.writesYaml || codeIn(answer)?.writesYaml ? answer : this.frozen.substitute(answer, false);
  }

  private answer(question: string, args: readonly Value[]): Value | undefined {
    const answer = ANSWERS[question];
    return answer ? answer(this, args) : this.host.answer(this.compilation.environment, question, args);
  }

  /** An error is placed in Ruby's file, and names the manifest's line as its caller. */
  private inRuby(operation: string, args: readonly Value[], answer: NonNullable<Caller['answer']>): Value {
    const { call, code } = this.active;
    const caller = { codec: this.crossing, deadline: this.compilation.deadline, answer, exceptionClassOf };
    try {
      return this.host.call(code.toString(), operation, args, caller);
    } catch (error) {
      throw error instanceof DiagnosticError && call.span ? error.locate(call.span, 'called') : error;
    }
  }
}

const createSession = (compilation: CompilationView): Session => new Session(compilation);

export const sessionOf = ({ compilation }: Call): Session => compilation.state(createSession);
