import type { Block, Parameter, Word } from '@bunraku/language';
import { interned, problem, type Span } from '@bunraku/values';
import { spanIn } from './code-files.ts';
import { VariableLayout } from './variable-layout.ts';

export interface DefinitionText {
  readonly span: Span;
  readonly body: Block;
  readonly parameters?: readonly Parameter[] | undefined;
  readonly parent?: Word | undefined;
}

export interface ClassFinder {
  findClass(name: string): Definition | undefined;
  hintFor(kind: 'class', name: string): string | undefined;
}

/** A class, defined type or node: code that runs once for each resource of it. */
export class Definition {
  readonly parameterNames: ReadonlySet<string>;
  readonly layout = new VariableLayout(['module_name', 'caller_module_name', 'title', 'name']);

  private resolvedParent: Definition | undefined;

  /** The main class is the only one with several texts: one for each file of the site manifest. */
  constructor(
    readonly kind: 'class' | 'define' | 'node',
    readonly name: string,
    /** Empty for the site manifest, as Puppet has it. */
    readonly moduleName: string | undefined,
    readonly texts: readonly DefinitionText[],
    /** Needed only by a class that inherits. */
    private readonly classes?: ClassFinder,
  ) {
    this.parameterNames = new Set(texts[0]?.parameters?.map(({ name }) => interned(name)));
  }

  get span(): Span | undefined {
    return this.texts[0]?.span;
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
    const name = text.parent.value;
    const parent = this.classes?.findClass(name);
    if (parent) return parent;
    throw problem('unknown-class', `Could not find class '${name}', the parent class of '${this.name}'`, {
      at: spanIn(text.span.source, text.parent),
      related: [{ label: 'defined', at: text.span }],
      hint: this.classes?.hintFor('class', name),
    });
  }
}
