import { parseManifest, type TypeAliasDefinition, type TypeName } from '@bunraku/language';
import {
  DataType,
  Hash,
  problem,
  refusedTypeReason,
  Source,
  T,
  TypeAlias,
  UnresolvedType,
  warningDiagnostic,
  type Span,
} from '@bunraku/values';
import type { Program } from '../assembly/program.ts';
import type { Scope } from '../assembly/scope.ts';
import { requireTree } from '../loader/code-files.ts';
import { canonicalName } from '../loader/names.ts';
import { located } from '../runtime/located.ts';
import { compileExpression, once, spanOf, type Evaluate, type Unit } from './expression.ts';
import { isFixed } from './parameters.ts';

function unknownType(name: string, { program: { code }, definesAlias }: Unit, at: Span): DataType {
  const refusal = refusedTypeReason(name);
  if (refusal) throw problem('unsupported', `The type ${name} is not supported: ${refusal}`, { at });
  const details = { at, hint: code.hintFor('data type', name) };
  if (!definesAlias) throw problem('unknown-type', `Resource type not found: ${name}`, details);
  code.warnings.push(warningDiagnostic('unknown-type', `The type ${name} is unknown, so nothing matches it`, details));
  return new UnresolvedType(name);
}

export function compileTypeName(node: TypeName, unit: Unit): Evaluate {
  return once(() => {
    const span = spanOf(node, unit);
    try {
      const type = unit.localTypes?.get(canonicalName(node.name)) ?? unit.program.findType(node.name);
      if (!type) return unknownType(node.name, unit, span);
      // A fault in an alias shows where the alias is first named, not where it first happens to be needed.
      if (type instanceof TypeAlias) type.definition();
      return type;
    } catch (error) {
      throw located(error, span, 'used');
    }
  });
}

const notLiteral = (): Error => problem('not-a-type', 'A type definition may hold only types and literal values');

/** A type is shared by every compile, so its definition is evaluated where there are no variables to read. */
const NO_SCOPE = new Proxy({} as Scope, {
  get() {
    throw notLiteral();
  },
});

export function compileTypeAlias(node: TypeAliasDefinition, unit: Unit): DataType {
  return new TypeAlias(node.name, () => {
    const span = spanOf(node.type, unit);
    try {
      if (!isFixed(node.type)) throw notLiteral();
      const type = compileExpression(node.type, { ...unit, definesAlias: true })(NO_SCOPE);
      if (type instanceof DataType) return type;
      if (type instanceof Hash) return T.object.parameterize([type]);
      throw problem('not-a-type', `The definition of ${node.name} is not a data type`);
    } catch (error) {
      throw located(error, span);
    }
  });
}

const parsedTypes = (): Map<string, DataType> => new Map();
const MAX_PARSED_TYPES = 10_000;

export function parseTypeText(program: Program, text: string, aliases: readonly string[] = []): DataType {
  const whole = [...aliases.map((alias) => `type ${alias}`), text].join('\n');
  const known = program.code.shared(parsedTypes);
  let type = known.get(whole);
  if (type) return type;

  const source = new Source(undefined, whole);
  const { statements } = requireTree(source, parseManifest(source)).tree.body;
  const localTypes = new Map<string, DataType>();
  const unit: Unit = { source, program, localTypes };
  for (const node of statements) {
    if (node.kind === 'typeAlias') localTypes.set(canonicalName(node.name), compileTypeAlias(node, unit));
  }
  const last = statements.at(-1);
  const isType = statements.length === aliases.length + 1 && (last?.kind === 'typeName' || last?.kind === 'access');
  const value = isType ? compileExpression(last, unit)(NO_SCOPE) : null;
  if (!(value instanceof DataType)) throw problem('not-a-type', `'${text}' is not a valid type specification`);
  type = value;
  if (known.size < MAX_PARSED_TYPES) known.set(whole, type);
  return type;
}
