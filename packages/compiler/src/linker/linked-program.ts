import { builtinSchemas, bundledSchemas } from '@bunraku/catalog';
import type { FunctionDefinition, TypeAliasDefinition } from '@bunraku/language';
import { builtinType, problem, ResourceType, type DataType } from '@bunraku/values';
import type { Program, ScopedCall } from '../assembly/program.ts';
import type { PuppetFunction } from '../call.ts';
import { compileFunction } from '../evaluator/callable.ts';
import { compileTypeAlias, parseTypeText } from '../evaluator/type-names.ts';
import { fallbackFunctions } from '../functions/index.ts';
import { lookupContextType } from '../hiera/lookup-context.ts';
import { redefined, type Code } from '../loader/code.ts';
import type { Declared } from '../loader/declared-names.ts';
import { byName } from '../loader/names.ts';
import { ResourceKind } from '../loader/resource-kind.ts';
import { findRubyDataType, findRubyFunction, findRubySchema } from '../ruby/index.ts';
import { shippedFunctions } from './shipped-functions.ts';

/** Settles which of the things that have a name is meant, in Puppet's order, and remembers it. */
class LinkedProgram implements Program {
  constructor(readonly code: Code) {}

  readonly findResourceKind = byName((name): ResourceKind | undefined => {
    const { code } = this;
    const rival = builtinSchemas.has(name) && code.site.find('define', name);
    if (rival) throw redefined(name, rival.span!);
    const schema = name.includes('::')
      ? undefined
      : (builtinSchemas.get(name) ?? findRubySchema(code.environment, name));
    if (schema) return new ResourceKind(name, schema);
    const definition = code.findDefinedType(name);
    if (definition) return new ResourceKind(name, undefined, definition);
    const bundled = bundledSchemas.get(name);
    return bundled && new ResourceKind(name, bundled);
  });

  readonly findFunction = byName(
    (name): PuppetFunction<ScopedCall> | undefined =>
      this.functionOf(this.code.site.functions.get(name)) ??
      shippedFunctions.get(name) ??
      findRubyFunction(this.code.environment, name) ??
      this.functionOf(this.code.findFunction(name)) ??
      fallbackFunctions.get(name),
  );

  readonly findType = byName((name): DataType | undefined => {
    const { code } = this;
    const known = builtinType(name) ?? this.aliasOf(code.site.types.get(name));
    if (known) return known;
    if (name === 'puppet::lookupcontext') return lookupContextType;
    const kind = this.findResourceKind(name);
    if (kind) return new ResourceType(kind.type);
    return findRubyDataType(code.environment, name) ?? this.aliasOf(code.findTypeAlias(name));
  });

  requireFunction(name: string): PuppetFunction<ScopedCall> {
    const found = this.findFunction(name);
    if (found) return found;
    const hint = this.code.hintFor('function', name, shippedFunctions.keys());
    throw problem('unknown-function', `Unknown function: '${name}'`, { hint });
  }

  parseType(text: string, aliases?: readonly string[]): DataType {
    return parseTypeText(this, text, aliases);
  }

  private functionOf(declared: Declared<FunctionDefinition> | undefined): PuppetFunction<ScopedCall> | undefined {
    return declared && compileFunction(declared.item, { source: declared.span.source, program: this });
  }

  private aliasOf(declared: Declared<TypeAliasDefinition> | undefined): DataType | undefined {
    return declared && compileTypeAlias(declared.item, { source: declared.span.source, program: this });
  }
}

const link = (code: Code): Program => new LinkedProgram(code);

export const programOf = (code: Code): Program => code.shared(link);
