/**
 * A backtracking matcher with the rules of Ruby's engine, for the few patterns on which JavaScript's gives another
 * answer. Single characters and anchors are still JavaScript's work. It keeps its own stacks, so long text is safe.
 */
import { generate } from 'oniguruma-parser/generator';
import type * as Tree from 'oniguruma-parser/parser';
import { problem } from '../diagnostics/diagnostic.ts';
import { endOfFolded, fold, lettersThatExpand } from './case-folding.ts';
import { convertOniguruma } from './full-pattern.ts';
import type { Match } from './match.ts';
import { nodesOf, parsePattern, repeatsDifferently } from './pattern-tree.ts';
import { translateSimplePattern } from './simple-pattern.ts';
import { choice, lookaround, once, repetition, run, sequence, type Span, type Step, type Thread } from './steps.ts';

interface Options {
  readonly ignoreCase?: boolean;
  readonly dotAll?: boolean;
}

const switched = (options: Options, { enable, disable }: Tree.GroupNode['flags'] = {}): Options => ({
  ignoreCase: !disable?.ignoreCase && (enable?.ignoreCase ?? options.ignoreCase),
  dotAll: !disable?.dotAll && (enable?.dotAll ?? options.dotAll),
});

function literal(wanted: string, { ignoreCase }: Options): Step {
  if (!ignoreCase) return (thread) => thread.text.startsWith(wanted, thread.at) && (thread.at += wanted.length) >= 0;
  const folded = Array.from(wanted, fold).join('');
  return (thread) => (thread.at = endOfFolded(thread.text, thread.at, folded)) >= 0;
}

export class ExactMatcher {
  readonly repeatsDifferently: boolean;
  private readonly tree: Tree.OnigurumaAst;
  private readonly groups: readonly Tree.CapturingGroupNode[];
  /** By number, the whole pattern first. Built on the first match. */
  private readonly groupSteps: Step[] = [];
  private emptyRoundEndsCount = false;
  private sawEmptyCountedRound = false;

  constructor(private readonly source: string) {
    this.tree = parsePattern(source);
    this.groups = nodesOf(this.tree).filter((node) => node.type === 'CapturingGroup');
    this.repeatsDifferently = repeatsDifferently(this.tree);
  }

  /** Whether an empty round ends `{n,m}` depends on how long Ruby's code for the round is, so both are tried. */
  match(text: string, from: number): Match | null {
    this.emptyRoundEndsCount = this.sawEmptyCountedRound = false;
    const found = this.search(text, from);
    if (!this.sawEmptyCountedRound) return found;
    this.emptyRoundEndsCount = true;
    const other = this.search(text, from);
    if (found?.index === other?.index && JSON.stringify(found) === JSON.stringify(other)) return found;
    throw this.refusal('what it matches here depends on how {n,m} counts a round that matches nothing');
  }

  private refusal(reason: string): Error {
    return problem('invalid-regexp', `Cannot use the regular expression /${this.source}/: ${reason}`);
  }

  private search(text: string, from: number): Match | null {
    const whole = (this.groupSteps[0] ??= this.alternatives(this.tree.body, {}));
    for (let at = from; at <= text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) {
      const found = run(whole, { text, from, start: at, at, spans: [], todo: undefined });
      if (found) return this.toMatch(found);
    }
    return null;
  }

  private toMatch({ text, start, at, spans }: Thread): Match {
    const texts = this.groups.map(({ number }) => spans[number] && text.slice(...spans[number]));
    let groups: Record<string, string | undefined> | undefined;
    for (const [index, { name }] of this.groups.entries()) {
      if (name !== undefined)
        (groups ??= Object.create(null) as Record<string, string | undefined>)[name] = texts[index] ?? groups?.[name];
    }
    return Object.assign([text.slice(start, at), ...texts] as const, { index: start, groups });
  }

  private alternatives(body: readonly Tree.AlternativeNode[], options: Options): Step {
    const steps: Step[] = [];
    for (const [index, { body: elements }] of body.entries()) {
      const at = elements.findIndex((node) => node.type === 'Directive' && node.kind === 'flags');
      if (at === -1) {
        steps.push(sequence(this.elements(elements, options)));
        continue;
      }
      // `(?i)` makes a group of all that follows it in the enclosing one.
      const rest = [{ type: 'Alternative', body: elements.slice(at + 1) } as const, ...body.slice(index + 1)];
      const after = this.alternatives(rest, switched(options, (elements[at] as Tree.DirectiveNode).flags));
      steps.push(sequence([...this.elements(elements.slice(0, at), options), after]));
      break;
    }
    return choice(steps);
  }

  /** Neighbouring characters are one literal, since two of them may match one letter. */
  private elements(nodes: readonly Tree.AlternativeElementNode[], options: Options): Step[] {
    const parts: (string | Step)[] = [];
    for (const node of nodes) {
      if (node.type !== 'Character') parts.push(this.element(node, options));
      else
        parts.push(
          (typeof parts.at(-1) === 'string' ? (parts.pop() as string) : '') + String.fromCodePoint(node.value),
        );
    }
    return parts.map((part) => (typeof part === 'string' ? literal(part, options) : part));
  }

  private element(node: Tree.AlternativeElementNode, options: Options): Step {
    switch (node.type) {
      case 'Character':
        return literal(String.fromCodePoint(node.value), options);
      case 'CharacterClass':
        return this.characterClass(node, options);
      case 'CharacterSet':
        return this.native(node, options);
      case 'Assertion':
        return node.kind === 'search_start' ? ({ at, from }) => at === from : this.native(node, {});
      case 'Group': {
        const body = this.alternatives(node.body, switched(options, node.flags));
        return node.atomic ? once(body) : body;
      }
      case 'CapturingGroup':
        return (this.groupSteps[node.number] = this.capture(node, options));
      case 'Quantifier': {
        const { min, max, kind } = node;
        const isCounted = min > 1 || (max > 1 && max < Infinity);
        const endsWhenEmpty = (done: number, changedGroup: boolean): boolean => {
          if (max === Infinity && done >= min) return !changedGroup;
          this.sawEmptyCountedRound ||= isCounted;
          return isCounted && this.emptyRoundEndsCount;
        };
        const step = repetition(this.element(node.body, options), { min, max, lazy: kind === 'lazy', endsWhenEmpty });
        return kind === 'possessive' ? once(step) : step;
      }
      case 'LookaroundAssertion':
        return lookaround(this.alternatives(node.body, options), node.kind === 'lookbehind', node.negate);
      case 'Backreference':
        return this.backreference(node, options);
      case 'Subroutine': {
        const [number = 0] = this.numbersOf(node.ref);
        return (thread, forks) => this.groupSteps[number]!(thread, forks);
      }
      case 'Directive':
        return (thread) => (thread.start = thread.at) >= 0;
      default:
        throw this.refusal('(?~…) is not supported in it');
    }
  }

  private numbersOf(reference: string | number): number[] {
    if (typeof reference === 'number') return [reference];
    return this.groups.filter(({ name }) => name === reference).map(({ number }) => number);
  }

  private capture({ number, body }: Tree.CapturingGroupNode, options: Options): Step {
    const inside = this.alternatives(body, options);
    return (thread, forks) => {
      const start = thread.at;
      const close: Step = (ended) => {
        const spans: (Span | undefined)[] = [...ended.spans];
        spans[number] = [start, ended.at];
        ended.spans = spans;
        return true;
      };
      thread.todo = { step: close, rest: thread.todo };
      return inside(thread, forks);
    };
  }

  /** A group that took no part matches nothing. Of several with one name, the last that fits counts. */
  private backreference({ ref }: Tree.BackreferenceNode, options: Options): Step {
    const numbers = this.numbersOf(ref).reverse();
    return (thread, forks) => {
      const { text, at, spans } = thread;
      return numbers.some((number) => {
        thread.at = at;
        return spans[number] !== undefined && literal(text.slice(...spans[number]), options)(thread, forks);
      });
    };
  }

  private characterClass(node: Tree.CharacterClassNode, options: Options): Step {
    const single = this.native(node, options);
    if (!options.ignoreCase || node.negate) return single;
    const members = this.regexpOf(node, {});
    const expansions = lettersThatExpand().filter((letter) => letter.match(members));
    return choice([single, ...expansions.map((letter) => literal(letter, options))]);
  }

  private native(node: Tree.AlternativeElementNode, options: Options): Step {
    const { source, flags } = this.regexpOf(node, options);
    const sticky = new RegExp(source, flags.replace('g', 'y'));
    return (thread) => {
      sticky.lastIndex = thread.at;
      return sticky.test(thread.text) && (thread.at = sticky.lastIndex) >= 0;
    };
  }

  private regexpOf(node: Tree.AlternativeElementNode, { ignoreCase, dotAll }: Options): RegExp {
    const { pattern } = generate({ ...this.tree, body: [{ type: 'Alternative', body: [node] }] });
    const flags = `${ignoreCase ? 'i' : ''}${dotAll ? 'm' : ''}`;
    const simple = translateSimplePattern(flags ? `(?${flags}:${pattern})` : pattern);
    return simple && !simple.needsAscii ? simple.regexp : convertOniguruma(pattern, flags);
  }
}
