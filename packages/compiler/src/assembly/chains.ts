import { referenceTo } from '@bunraku/catalog';
import { didYouMean, flatten, isArray, problem, stringify, typeNameOf, type Span, type Value } from '@bunraku/values';
import { located } from '../runtime/located.ts';
import { Collector } from './collector.ts';
import type { Compilation } from './compilation.ts';
import { isReference, referenceText, targetOf, type Target } from './references.ts';
import { settingOf, type Resource, type Setting } from './resource.ts';

export interface Arrow {
  readonly sources: readonly Value[];
  readonly targets: readonly Value[];
  readonly parameter: 'before' | 'notify';
  readonly span: Span;
}

/** The arrows of a compile. They become `before` and `notify` parameters once every resource is known. */
export class Chains {
  readonly arrows: Arrow[] = [];
  /** The references that arrows have added, all of which were found. */
  readonly verified = new Set<string>();

  /** What stands in for a collector that finds nothing, so that the chain through it holds. */
  private readonly standIns = new Map<Collector, readonly Value[]>();
  /** The settings whose arrays were made here, and so may grow in place. */
  private readonly grown = new Set<Setting>();

  constructor(private readonly compilation: Compilation) {}

  /** Gives the value of the expression: what the next arrow starts from. */
  add(leftValue: Value, operator: string, rightValue: Value, span: Span): Value {
    const [left, right] = [this.operands(leftValue), this.operands(rightValue)];
    const [sources, targets] = operator.startsWith('<') ? [right, left] : [left, right];
    this.arrows.push({ sources, targets, parameter: operator.includes('~') ? 'notify' : 'before', span });
    if (right.length === 1 && right[0] instanceof Collector) this.standIns.set(right[0], left);
    return right.length === 0 ? left : right;
  }

  resolve(): void {
    for (const arrow of this.arrows) {
      try {
        this.forEachPair(arrow, (source, target) => this.link(source, arrow, target));
      } catch (error) {
        throw located(error, arrow.span);
      }
    }
  }

  /** Visits each resource before the arrow with the reference, as written, of each one after it. */
  forEachPair({ sources, targets }: Arrow, visit: (source: Resource, target: string) => void): void {
    const after = targets.flatMap((target) => this.expand(target, false));
    if (after.length === 0) return;
    const before = sources.flatMap((source) => this.expand(source, true));
    if (before.length === 0) return;
    const resources = before.map((source) => this.require(source, `on '${referenceTo(after[0]!)}'`));
    for (const target of after) this.require(target, `from '${referenceTo(before[0]!)}'`);
    const references = after.map(referenceTo);
    for (const reference of references) this.verified.add(reference);
    for (const resource of resources) for (const reference of references) visit(resource, reference);
  }

  private operands(value: Value): Value[] {
    const operands = flatten(value).map((item) => {
      const operand = typeof item === 'string' ? this.compilation.parseType(item) : item;
      if (operand instanceof Collector || isReference(operand)) return operand;
      throw problem(
        'bad-operand',
        `Illegal relationship operand: cannot form a relationship with ${stringify(operand) || typeNameOf(operand)}`,
        {
          hint: 'An arrow joins resources, references and collectors.',
        },
      );
    });
    if (operands.length < 2) return operands;
    return [
      ...new Map(operands.map((item) => [item instanceof Collector ? item : referenceText(item), item])).values(),
    ];
  }

  private expand(operand: Value, useStandIn: boolean): Target[] {
    if (!(operand instanceof Collector)) return [targetOf(operand)];
    if (operand.collected.size > 0 || !useStandIn) return [...operand.collected];
    return (this.standIns.get(operand) ?? []).flatMap((standIn) => this.expand(standIn, true));
  }

  private require(target: Target, relation: string): Resource {
    const { resourceTable } = this.compilation;
    const found = resourceTable.find(target.type, target.title);
    if (found) return found;
    throw problem('unknown-resource', `Could not find resource '${referenceTo(target)}' for relationship ${relation}`, {
      hint: didYouMean(target.title, resourceTable.titles(target.type)),
    });
  }

  // Puppet appends to an array in place, so an arrow from one resource also reaches the others that were given that
  // same array, by one declaration or default. Catalogs depend on those edges, so they are kept.
  private link(source: Resource, { parameter, span }: Arrow, target: string): void {
    let setting = source.settings.get(parameter);
    if (!setting || !isArray(setting.value)) {
      const earlier = setting?.value ?? null;
      setting = settingOf(earlier === null ? [] : [earlier], setting?.origin ?? 'manifest', setting?.span ?? span);
      source.settings.set(parameter, setting);
    } else if (!this.grown.has(setting)) {
      setting.value = setting.value.slice();
    }
    this.grown.add(setting);
    (setting.value as Value[]).push(target);
  }
}
