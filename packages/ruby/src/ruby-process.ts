import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { DiagnosticError, problem, type Place, type Value } from '@bunraku/values';
import { Connection } from './connection.ts';
import { readMarshal } from './marshal-reader.ts';
import { MarshalWriter } from './marshal-writer.ts';
import { rubyPrograms } from './programs.ts';
import { plainCodec, type RichCodec } from './tagged.ts';

/** The first item of every message, in both directions. `Bunraku::Channel` has the same list. */
const [CALL, RETURN, RAISE, NOTIFY, TIMED_OUT] = [0, 1, 2, 3, 4];

const OLDEST_RUBY = [2, 5] as const;
const WHICH_RUBY = `Install Ruby ${OLDEST_RUBY.join('.')} or later, or name one in BUNRAKU_RUBY. The Puppet gem is not needed.`;

/** The file name under which Ruby runs code that came from no file. */
const INLINE_FILE = '(erb)';

export interface RubyOptions {
  /** A file, by default in this package's `ruby` folder. It requires `bunraku/channel` and ends in `Bunraku::Channel.serve`. */
  readonly script: string;
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
  /** Starts with RubyGems loaded, which triples the time to boot. Otherwise it loads when a `require` fails. */
  readonly gems?: boolean;
  /** Lets it print to standard output. Otherwise that goes to standard error, where it cannot spoil a printed catalog. */
  readonly prints?: boolean;
  /** The file or feature that the message names when Ruby is not installed. */
  readonly neededBy: string;
}

/** This side of one call. */
export interface Caller {
  /** Answers `Channel.ask` and receives `Channel.notify`. It may call Ruby again; what it throws is raised in Ruby. */
  readonly answer?: (operation: string, args: readonly Value[]) => Value | undefined;
  readonly codec?: RichCodec;
  /** When Ruby is ended if it has not answered, on the clock of `Date.now()`. */
  readonly deadline?: number;
  /** Names the Ruby exception class for something that `answer` threw, where the default will not do. */
  readonly exceptionClassOf?: (error: unknown) => string | undefined;
}

/** An exception that Ruby code raised, placed at the innermost line that is not Ruby's or ours. */
export class RubyError extends DiagnosticError {
  constructor(
    readonly className: string,
    message: string,
    place: Place | undefined,
  ) {
    super({ code: 'ruby-error', severity: 'error', message, place });
  }
}

/** The bundle has the Ruby files beside it; the sources have them one folder up. */
export const rubyFolder = (): string =>
  fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../ruby' : 'ruby', import.meta.url));

const placeOfFrame = (file: Value | undefined, line: Value | undefined): Place | undefined =>
  typeof file === 'string' ? { file: file === INLINE_FILE ? undefined : file, line: line as number } : undefined;

/** A Ruby child that is called synchronously and may call back. It does not keep Node running, and ends with it. */
export class RubyProcess {
  private readonly connection: Connection;
  private readonly writer = new MarshalWriter();
  private readonly neededBy: string;
  private deadline = Infinity;
  private greeted = false;
  private owesReply = false;

  constructor({ script, args = [], env = process.env, gems = false, prints = false, neededBy }: RubyOptions) {
    const folder = rubyFolder();
    const flags = ['-W0', '-EUTF-8', '-I', folder, '-rbunraku/greeting'];
    if (!gems) flags.push('--disable-gems', '-rbunraku/gems_on_demand');
    const programs = rubyPrograms(env);
    let connection: Connection | undefined;
    for (const program of programs)
      connection ??= Connection.open(program, [...flags, path.resolve(folder, script), ...args], env, prints ? 1 : 2);
    if (!connection) {
      const missing = env.BUNRAKU_RUBY ? `${env.BUNRAKU_RUBY} cannot be run` : "there is no 'ruby' on the PATH";
      throw problem('ruby-missing', `${neededBy} needs Ruby, and ${missing}`, { hint: WHICH_RUBY });
    }
    this.connection = connection;
    this.neededBy = neededBy;
  }

  /** False once the child has crashed, run out of time or been closed. */
  get isRunning(): boolean {
    return this.connection.isOpen;
  }

  /**
   * Throws a `RubyError`, whatever `caller.answer` threw and Ruby did not rescue, or `ruby-timeout` or `ruby-crashed`.
   * The first call throws `ruby-unusable` if this Ruby is broken or too old.
   */
  call(operation: string, args: readonly Value[], caller: Caller = {}): Value {
    const thrown = this.begin(operation, args, caller);
    for (;;) {
      const message = this.nextTurn(caller, thrown);
      if (message[0] === RETURN) return message[1]!;
      this.reply(message, caller, thrown);
    }
  }

  /** As `call`, but Ruby's questions go to `answerLater`. Nothing else may call this Ruby meanwhile. */
  async callAwaiting(
    operation: string,
    args: readonly Value[],
    caller: Caller,
    answerLater: (operation: string, args: readonly Value[]) => Promise<Value>,
  ): Promise<Value> {
    const thrown = this.begin(operation, args, caller);
    for (;;) {
      const message = this.nextTurn(caller, thrown);
      if (message[0] === RETURN) return message[1]!;
      const [outcome] = await Promise.allSettled([answerLater(message[1] as string, message[2] as Value[])]);
      const answer = (): Value => {
        if (outcome.status === 'rejected') throw outcome.reason;
        return outcome.value;
      };
      this.reply(message, { ...caller, answer }, thrown);
    }
  }

  /** Calls without waiting. The operation must ask nothing, and its outcome is dropped. */
  post(operation: string): void {
    this.begin(operation, [], {});
    this.owesReply = true;
  }

  /** The operation must call `Channel.finish`. Unlike `close`, this lets Ruby run its `at_exit` blocks and finalizers. */
  async leaveBy(operation: string): Promise<void> {
    this.post(operation);
    if (!(await this.connection.endsWell()))
      throw problem('ruby-crashed', "Ruby's at_exit work failed, or ran out of time");
  }

  close(): void {
    this.connection.close();
  }

  /** Returns the list for what answers throw during this call. */
  private begin(
    operation: string,
    args: readonly Value[],
    { codec = plainCodec, deadline = Infinity }: Caller,
  ): unknown[] {
    if (!this.greeted) this.awaitGreeting();
    this.deadline = deadline;
    while (this.owesReply) this.owesReply = this.receive(plainCodec)[0] === NOTIFY;
    this.send([CALL, operation, args, Number.isFinite(deadline) ? Math.ceil(deadline) : null], codec);
    return [];
  }

  private awaitGreeting(): void {
    const version = this.connection.read()?.toString();
    this.greeted = true;
    const [major = 0, minor = 0] = version?.split('.').map(Number) ?? [];
    if ((major - OLDEST_RUBY[0] || minor - OLDEST_RUBY[1]) >= 0) return;
    this.close();
    const fault = version === undefined ? 'does not start' : `is version ${version}, which is too old`;
    throw problem('ruby-unusable', `${this.neededBy} needs Ruby, and '${this.connection.program}' ${fault}`, {
      hint: WHICH_RUBY,
    });
  }

  /** Ruby's result or its next question. */
  private nextTurn(caller: Caller, thrown: readonly unknown[]): readonly Value[] {
    const { codec = plainCodec, deadline = Infinity } = caller;
    for (;;) {
      const message = this.receive(codec);
      const kind = message[0];
      if (kind === RETURN) return message;
      if (kind === RAISE) throw raised(message, thrown);
      if (kind === TIMED_OUT) throw this.lost(placeOfFrame(message[1], message[2]));
      // Code that loops over questions is seldom busy when Ruby's own watchdog looks.
      if (deadline !== Infinity && Date.now() > deadline) throw this.lost(undefined);
      if (kind === CALL) return message;
      if (kind === NOTIFY) this.orClose(() => caller.answer?.(message[1] as string, message[2] as Value[]));
    }
  }

  private reply([, operation, args]: readonly Value[], caller: Caller, thrown: unknown[]): void {
    const codec = caller.codec ?? plainCodec;
    try {
      if (!caller.answer) throw new Error(`Nothing answers Ruby's '${operation as string}'`);
      this.send([RETURN, caller.answer(operation as string, args as Value[]) ?? null], codec);
    } catch (error) {
      if (!this.isRunning) throw error;
      // Only a user's mistake may be rescued by an ordinary `rescue`.
      const ordinary = error instanceof DiagnosticError ? 'Bunraku::CallerError' : 'Bunraku::Unwind';
      const className = caller.exceptionClassOf?.(error) ?? ordinary;
      this.send([RAISE, className, error instanceof Error ? error.message : '', thrown.push(error) - 1], codec);
    }
  }

  private send(message: readonly Value[], codec: RichCodec): void {
    const frame = this.orClose(() => this.writer.frame(message, codec));
    if (!this.connection.write(frame)) throw this.lost(undefined);
  }

  private receive(codec: RichCodec): readonly Value[] {
    const frame = this.connection.read();
    if (!frame) throw this.lost(undefined);
    return this.orClose(() => readMarshal(frame, codec) as Value[]);
  }

  /** Ruby cannot be told of a failure here, and would carry on a conversation that this side has left. */
  private orClose<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  private lost(at: Place | undefined): DiagnosticError {
    this.close();
    return Date.now() >= this.deadline
      ? problem('ruby-timeout', 'Ruby code was still running at the time limit', { at })
      : problem('ruby-crashed', 'The Ruby process ended unexpectedly', {
          hint: 'Whatever Ruby printed as it ended is on standard error.',
        });
  }
}

function raised([, className, message, token, file, line]: readonly Value[], thrown: readonly unknown[]): unknown {
  const place = placeOfFrame(file, line);
  const original = typeof token === 'number' ? thrown[token] : undefined;
  if (original === undefined) return new RubyError(className as string, message as string, place);
  return original instanceof DiagnosticError && place ? original.locate(place, 'called') : original;
}
