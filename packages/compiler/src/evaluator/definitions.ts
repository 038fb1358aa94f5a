import type { Compilation } from '../assembly/compilation.ts';
import type { Definition } from '../loader/definition.ts';
import { compileLazily, type Evaluate } from './expression.ts';
import { compileParameters, type Parameters } from './parameters.ts';

export interface CompiledDefinition {
  readonly parameters: Parameters;
  readonly bodies: readonly Evaluate[];
}

const compiledDefinitions = (): WeakMap<Definition, CompiledDefinition> => new WeakMap();

/** The closures of a class, defined type or node, made on first use and shared by every compile. */
export function compileDefinition({ program, code }: Compilation, definition: Definition): CompiledDefinition {
  const known = code.shared(compiledDefinitions);
  let compiled = known.get(definition);
  if (!compiled) {
    const { name, texts, layout } = definition;
    const [first] = texts;
    compiled = {
      parameters: compileParameters(
        first?.parameters ?? [],
        first && { source: first.span.source, program },
        layout,
        `${name}::`,
      ),
      bodies: texts.map(({ body, span }) => compileLazily(body, { source: span.source, program })),
    };
    known.set(definition, compiled);
  }
  return compiled;
}
