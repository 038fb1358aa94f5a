import type { Block, Parameter } from '@bunraku/language';
import { problem, type Span } from '@bunraku/values';
import { compileExpression, type Evaluate, type Unit } from '../evaluator/expression.ts';
import { compileParameters, type Parameters } from '../evaluator/parameters.ts';

export interface DefinitionText {
  readonly unit: Unit;
  readonly span: Span;
  readonly body: Block;
  readonly parameters?: readonly Parameter[] | undefined;
  readonly parent?: string | undefined;
}

/** A class, defined type or node: code that runs once for each resource of it. Compiled on first use. */
export class Definition {
  private compiledParameters: Parameters | undefined;
  private compiledBodies: readonly Evaluate[] | undefined;
  private resolvedParent: Definition | undefined;

  /** The main class is the only one with several texts: one for each file of the site manifest. */
  constructor(
    readonly kind: 'class' | 'define' | 'node',
    readonly name: string,
    /** Empty for the site manifest, as Puppet has it. */
    readonly moduleName: string | undefined,
    private readonly texts: readonly DefinitionText[],
  ) {}

  get span(): Span | undefined {
    return this.texts[0]?.span;
  }

  get parameters(): Parameters {
    const [text] = this.texts;
    return (this.compiledParameters ??= compileParameters(text?.parameters ?? [], text?.unit, `${this.name}::`));
  }

  get bodies(): readonly Evaluate[] {
    return (this.compiledBodies ??= this.texts.map(({ body, unit }) => compileExpression(body, unit)));
  }

  /** The class that this one inherits. */
  get parent(): Definition | undefined {
    if (this.resolvedParent || this.texts[0]?.parent === undefined) return this.resolvedParent;
    const lineage = new Set<Definition>([this]);
    for (let ancestor = this.loadParent(); ancestor; ancestor = ancestor.loadParent()) {
      if (lineage.has(ancestor)) {
        throw problem('inheritance-cycle', `Class '${ancestor.name}' inherits from itself`, { at: ancestor.span });
      }
      lineage.add(ancestor);
    }
    return (this.resolvedParent = this.loadParent());
  }

  inherits(other: Definition): boolean {
    const { parent } = this;
    return parent !== undefined && (parent === other || parent.inherits(other));
  }

  private loadParent(): Definition | undefined {
    const [text] = this.texts;
    if (text?.parent === undefined) return undefined;
    const parent = text.unit.code.findClass(text.parent);
    if (parent) return parent;
    throw problem('unknown-class', `Could not find class '${text.parent}', the parent class of '${this.name}'`, {
      at: text.span,
      hint: text.unit.code.hintFor('class', text.parent),
    });
  }
}
