/**
 * Shell patterns against one name, as Ruby's `File.fnmatch` reads them. They are not made into a regular expression,
 * which a client could make backtrack. That, and its reading of `(`, `|`, `"` and `\d`, rules picomatch out.
 */

/** Undefined stands for `*`. */
type Step = ((character: string) => boolean) | undefined;

const TOKEN = /\[((?:\\.|[^\]\\])*)\]|\\.|./gsu;
const MEMBER = /\\?(.)(?:-\\?(.))?/gsu;

export const hasWildcards = (text: string): boolean => /[*?[]/.test(text);

function setOf(members: string): Step {
  const negated = /^[!^]/.test(members);
  const ranges = Array.from(members.slice(Number(negated)).matchAll(MEMBER), ([, low = '', high = low]) => ({
    low: low.codePointAt(0)!,
    high: high.codePointAt(0)!,
  }));
  return (character) => {
    const point = character.codePointAt(0)!;
    // A range that runs backwards still holds its two ends.
    return negated !== ranges.some(({ low, high }) => point === low || point === high || (low < point && point < high));
  };
}

function stepsOf(pattern: string): Step[] {
  return Array.from(pattern.matchAll(TOKEN)).flatMap(([token, members]): Step[] => {
    if (members !== undefined) return [setOf(members)];
    if (token === '*') return [undefined];
    // A bracket that is never closed matches nothing, and a backslash at the end is dropped.
    if (token === '?' || token === '[') return [() => token === '?'];
    if (token === '\\') return [];
    const literal = token.replace(/^\\/, '');
    return [(character) => character === literal];
  });
}

/** On a miss only the latest star takes one more character, since it can stand for whatever an earlier one could. */
function follows(steps: readonly Step[], characters: readonly string[]): boolean {
  let [step, at, star, resume] = [0, 0, -1, 0];
  while (at < characters.length) {
    if (step < steps.length && !steps[step]) [star, resume] = [step++, at];
    else if (steps[step]?.(characters[at]!)) [step, at] = [step + 1, at + 1];
    else if (star === -1) return false;
    else [step, at] = [star + 1, ++resume];
  }
  return steps.slice(step).every((rest) => !rest);
}

/** Whether a name matches any of the patterns. Without `dot`, a leading dot is matched only by a dot. */
export function nameMatcher(patterns: readonly string[], { dot = false } = {}): (name: string) => boolean {
  const compiled = patterns.map((pattern) => ({ steps: stepsOf(pattern), seesHidden: dot || /^\\?\./.test(pattern) }));
  return (name) => {
    const characters = Array.from(name);
    return compiled.some(({ steps, seesHidden }) => (seesHidden || name[0] !== '.') && follows(steps, characters));
  };
}
