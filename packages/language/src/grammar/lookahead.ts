import {
  Alternation,
  NonTerminal,
  Option,
  Repetition,
  RepetitionMandatory,
  Terminal,
  type BaseParser,
  type ILookaheadStrategy,
  type IOrAlt,
  type IProduction,
  type IToken,
  type Rule,
} from 'chevrotain';

/** The token types that something can begin with, and whether it can also be empty. */
interface Beginning {
  readonly types: ReadonlySet<number>;
  readonly mayBeEmpty: boolean;
}

type Sequence = IProduction & { readonly definition: readonly IProduction[] };
type Peeking = BaseParser & { LA(distance: number): IToken };

const OPTIONAL_CLASSES: Readonly<Record<string, unknown>> = { Option, Repetition, RepetitionMandatory };

function find(within: Sequence, kind: unknown, occurrence: number): Sequence | undefined {
  for (const production of within.definition) {
    if (production instanceof Terminal || production instanceof NonTerminal) continue;
    const inner = production as Sequence & { readonly idx?: number };
    const found = inner.constructor === kind && inner.idx === occurrence ? inner : find(inner, kind, occurrence);
    if (found) return found;
  }
  return undefined;
}

/**
 * Decides by the next token alone, taking the first alternative that can begin with it. Chevrotain's own strategy
 * enumerates paths afresh for every decision, which is half the cost of building this grammar.
 */
export class NextTokenStrategy implements ILookaheadStrategy {
  private readonly beginnings = new Map<IProduction, Beginning>();

  /** Ambiguity is the grammar's design here: Puppet's conflicts are all resolved by going on. */
  validate(): [] {
    return [];
  }

  buildLookaheadForAlternation({ rule, prodOccurrence }: { rule: Rule; prodOccurrence: number }) {
    const candidates: number[][] = [];
    find(rule, Alternation, prodOccurrence)!.definition.forEach((alternative, index) => {
      for (const type of this.ofSequence(alternative as Sequence).types) (candidates[type] ??= []).push(index);
    });
    return function (this: BaseParser, alternatives?: IOrAlt<unknown>[]): number | undefined {
      for (const index of candidates[(this as Peeking).LA(1).tokenTypeIdx] ?? []) {
        if (alternatives![index]!.GATE?.call(this) !== false) return index;
      }
      return undefined;
    };
  }

  buildLookaheadForOptional({
    rule,
    prodOccurrence,
    prodType,
  }: {
    rule: Rule;
    prodOccurrence: number;
    prodType: string;
  }) {
    const { types } = this.ofSequence(find(rule, OPTIONAL_CLASSES[prodType], prodOccurrence)!);
    return function (this: BaseParser): boolean {
      return types.has((this as Peeking).LA(1).tokenTypeIdx);
    };
  }

  private ofSequence(sequence: Sequence): Beginning {
    const known = this.beginnings.get(sequence);
    if (known) return known;
    const types = new Set<number>();
    const mayBeEmpty = sequence.definition.every((production) => this.addBeginning(production, types));
    this.beginnings.set(sequence, { types, mayBeEmpty });
    return { types, mayBeEmpty };
  }

  /** Returns whether the production can be empty. */
  private addBeginning(production: IProduction, types: Set<number>): boolean {
    if (production instanceof Terminal) {
      types.add(production.terminalType.tokenTypeIdx!);
      for (const member of production.terminalType.categoryMatches ?? []) types.add(member);
      return false;
    }
    if (production instanceof Alternation) {
      return production.definition.map((alternative) => this.addBeginning(alternative, types)).includes(true);
    }
    const inner = this.ofSequence(
      production instanceof NonTerminal ? production.referencedRule : (production as Sequence),
    );
    for (const type of inner.types) types.add(type);
    return inner.mayBeEmpty || production instanceof Option || production instanceof Repetition;
  }
}
