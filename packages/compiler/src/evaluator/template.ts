import type { Template } from '@bunraku/language';
import { Sensitive, type Hash, type Value } from '@bunraku/values';
import type { Program } from '../assembly/program.ts';
import type { Scope } from '../assembly/scope.ts';
import type { ParsedFile } from '../loader/code-files.ts';
import { VariableLayout } from '../loader/variable-layout.ts';
import { Next, Return } from '../runtime/control-flow.ts';
import { compileExpression, type Evaluate } from './expression.ts';
import {
  argumentsProblem,
  compileParameters,
  evaluateDefault,
  namedArgumentFault,
  type Parameters,
} from './parameters.ts';

export class CompiledTemplate {
  readonly layout = new VariableLayout();
  private readonly parameters: Parameters | undefined;
  private readonly body: Evaluate;

  constructor({ source, tree, warnings }: ParsedFile<Template>, program: Program) {
    program.code.report(warnings);
    const unit = { source, program };
    this.parameters = tree.parameters && compileParameters(tree.parameters, unit, this.layout);
    this.body = compileExpression(tree.body, unit);
  }

  /** Runs in the frame that the caller has opened in `scope`. Any Sensitive part makes the whole result Sensitive. */
  render(scope: Scope, args: Hash, subject: string): Value {
    if (this.parameters) this.bind(this.parameters, scope, args, subject);
    else args.forEach((value, name) => scope.assign(name as string, value));
    const { compilation } = scope;
    const outer = compilation.rendering;
    const rendering = (compilation.rendering = { text: '', sensitive: false });
    try {
      this.body(scope);
    } catch (jump) {
      if (jump instanceof Next || jump instanceof Return) return jump.value;
      throw jump;
    } finally {
      compilation.rendering = outer;
    }
    return rendering.sensitive ? new Sensitive(rendering.text) : rendering.text;
  }

  private bind(parameters: Parameters, scope: Scope, args: Hash, subject: string): void {
    const { frame } = scope;
    const unknown: string[] = [];
    args.forEach((value, name) => {
      if (value === null) return;
      if (parameters.byName.has(name as string)) frame.set(name as string, value);
      else unknown.push(name as string);
    });
    frame.binding = parameters.byName;
    const faults: string[] = [];
    for (const parameter of parameters.list) {
      let value = args.get(parameter.name);
      if ((value ?? null) === null && parameter.default) value = evaluateDefault(parameter, scope);
      if (value !== undefined) frame.set(parameter.name, value, parameter.slot);
      const fault = namedArgumentFault(parameter, value, scope);
      if (fault !== undefined) faults.push(fault);
    }
    frame.binding = undefined;
    if (unknown.length + faults.length > 0) throw argumentsProblem(subject, faults, unknown, parameters);
  }
}
