/** The control flow of a backtracking matcher. A step moves a thread on or fails, and may leave other ways to try. */

export type Span = readonly [start: number, end: number];

interface Todo {
  readonly step: Step;
  readonly rest: Todo | undefined;
}

export interface Thread {
  readonly text: string;
  /** Where the search began. */
  readonly from: number;
  start: number;
  at: number;
  /** By the group's number. Replaced and never changed, since forks share it. */
  spans: readonly (Span | undefined)[];
  todo: Todo | undefined;
}

export type Step = (thread: Thread, forks: Thread[]) => boolean;

/** No look-behind that Ruby accepts is wider than its own text, and patterns are short. */
const MAX_LOOKBEHIND = 1000;

/** The first way in which `step` matches from where `origin` stands. */
export function run(step: Step, origin: Thread): Thread | undefined {
  const forks: Thread[] = [];
  let thread: Thread | undefined = { ...origin, todo: { step, rest: undefined } };
  while (thread?.todo) {
    const next: Todo = thread.todo;
    thread.todo = next.rest;
    if (!next.step(thread, forks)) thread = forks.pop();
  }
  return thread;
}

export const sequence =
  (steps: readonly Step[]): Step =>
  (thread) => {
    thread.todo = steps.reduceRight<Todo | undefined>((rest, step) => ({ step, rest }), thread.todo);
    return true;
  };

export const choice =
  (steps: readonly Step[]): Step =>
  (thread, forks) => {
    for (const step of steps.slice(1).reverse()) forks.push({ ...thread, todo: { step, rest: thread.todo } });
    return steps[0]!(thread, forks);
  };

/** Gives nothing back once it has matched. */
export const once =
  (step: Step): Step =>
  (thread) => {
    const found = run(step, thread);
    if (found) Object.assign(thread, found, { todo: thread.todo });
    return found !== undefined;
  };

function endingAt(step: Step, thread: Thread): Thread | undefined {
  const reaching = sequence([step, ({ at }) => at === thread.at]);
  for (let at = thread.at; at >= Math.max(0, thread.at - MAX_LOOKBEHIND); at--) {
    const found = run(reaching, { ...thread, at });
    if (found) return found;
  }
  return undefined;
}

export const lookaround =
  (step: Step, behind: boolean, negate: boolean): Step =>
  (thread) => {
    const found = behind ? endingAt(step, thread) : run(step, thread);
    if (found) thread.spans = found.spans;
    return (found === undefined) === negate;
  };

export interface Repeat {
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
  /** Whether a round that matched nothing, after `done` others, is the last. */
  endsWhenEmpty(done: number, changedGroup: boolean): boolean;
}

const sameSpans = (before: Thread['spans'], after: Thread['spans']): boolean =>
  after.every((span, number) => span?.[0] === before[number]?.[0] && span?.[1] === before[number]?.[1]);

export function repetition(body: Step, repeat: Repeat): Step {
  const { min, max, lazy } = repeat;
  const round =
    (done: number): Step =>
    (thread, forks) => {
      if (done >= max) return true;
      const { at, spans } = thread;
      const afterwards: Step = (ended, more) =>
        (ended.at === at && repeat.endsWhenEmpty(done, !sameSpans(spans, ended.spans))) || round(done + 1)(ended, more);
      const again = { step: body, rest: { step: afterwards, rest: thread.todo } };
      if (done >= min) forks.push(lazy ? { ...thread, todo: again } : { ...thread });
      if (done < min || !lazy) thread.todo = again;
      return true;
    };
  return round(0);
}
