/** The functions that add to the catalog, or ask what is in it. */
import {
  builtinType,
  ClassType,
  DataType,
  flatten,
  Hash,
  isArray,
  problem,
  ResourceType,
  stringify,
  T,
  typeNameOf,
  type Value,
} from '@bunraku/values';
import { requireKind } from '../../assembly/declare.ts';
import type { ScopedCall } from '../../assembly/program.ts';
import { Realization } from '../../assembly/realization.ts';
import { targetOf } from '../../assembly/references.ts';
import type { Resource, Setting } from '../../assembly/resource.ts';
import type { Scope } from '../../assembly/scope.ts';
import type { Call } from '../../call.ts';
import { legacyArgument } from '../../functions/legacy-arguments.ts';
import { defineFunction, optional, repeated, signature, type BuiltinFunction } from '../../runtime/define.ts';
import { evaluateDeclaration, includeClasses } from '../classes.ts';
import { attributeName } from '../declarations.ts';
import { isImplicitVariable } from '../unknown-variable.ts';

function classNameOf(value: Value): string {
  if (typeof value === 'string' && value !== '') return value;
  if (value instanceof ClassType && value.className !== undefined) return value.className;
  if (value instanceof ResourceType && value.name === 'Class' && value.title !== undefined) return value.title;
  const shown = value === '' ? 'an empty string' : value instanceof DataType ? value.toString() : typeNameOf(value);
  throw problem('bad-class-name', `Cannot use ${shown.replace(/^Undef$/, 'undef')} as a class name`);
}

const including = (
  name: string,
  doc: string,
  link?: (scope: Scope, included: Resource, call: Call) => void,
): BuiltinFunction<ScopedCall> =>
  defineFunction<ScopedCall>(name, {
    doc,
    signatures: [
      signature([T.any, repeated(T.any)], T.array(T.type), (call, first, rest) => {
        const scope = call.scope;
        const classes = includeClasses(scope, flatten(rest, flatten(first)).map(classNameOf), call.span);
        for (const included of classes) link?.(scope, included, call);
        return classes.map(({ reference }) => reference);
      }),
    ],
  });

function addRequirement({ resource }: Scope, included: Resource, { span }: Call): void {
  const earlier = flatten(resource.settings.get('require')?.value ?? null).filter((item) => item !== null);
  resource.set('require', {
    value: [...earlier, included.reference],
    origin: 'manifest',
    span,
    author: undefined,
    appends: false,
  });
}

function isDefined(scope: Scope, value: Value): boolean {
  const { code, program, resourceTable } = scope.compilation;
  if (typeof value === 'string') {
    if (/^\$./.test(value)) return scope.lookup(value.slice(1)) !== undefined || isImplicitVariable(value.slice(1));
    return (
      value === 'main' ||
      value === 'settings' ||
      (program.findResourceKind(value) ?? code.findClass(value)) !== undefined
    );
  }
  const isReference = value instanceof ResourceType || value instanceof ClassType;
  const type = isReference ? value : (value as DataType).parameters[0];
  if (type instanceof ClassType && type.className !== undefined) {
    return (isReference ? resourceTable.find('Class', type.className) : code.findClass(type.className)) !== undefined;
  }
  if (type instanceof ResourceType && type.resourceType !== undefined) {
    return (
      (type.title === undefined ? program.findResourceKind(type.name) : resourceTable.find(type.name, type.title)) !==
      undefined
    );
  }
  throw problem('bad-argument', `'defined' needs a particular class or resource type, not ${stringify(value)}`);
}

function createResources(call: ScopedCall, typeName: string, instances: Hash, defaults: Hash = Hash.EMPTY): null {
  const scope = call.scope;
  const { span } = call;
  const marks = /^@{0,2}/.exec(typeName)![0].length;
  const form = (['regular', 'virtual', 'exported'] as const)[marks]!;
  const settingsOf = (attributes: Hash): [string, Setting][] =>
    Array.from(legacyArgument(attributes) as Hash, ([key, value]) => [
      attributeName(key, span),
      { value, origin: 'manifest', span, author: undefined, appends: false },
    ]);
  const common = settingsOf(defaults);
  for (const [titles, attributes] of instances) {
    if (!(attributes instanceof Hash)) {
      throw problem(
        'bad-argument',
        `'create_resources' expects a Hash of attributes for '${stringify(titles)}', got ${typeNameOf(attributes)}`,
      );
    }
    const kind = requireKind(scope.compilation.program, typeName.slice(marks));
    const own = settingsOf(attributes);
    for (const title of isArray(titles) ? titles : [titles]) {
      const settings = new Map([...common, ...own]);
      evaluateDeclaration(scope, { kind, title, settings, form, span });
    }
  }
  return null;
}

const CATALOG_ENTRY = T.subtypeOf(builtinType('CatalogEntry')!);
const DEFINABLE = T.variant(T.string, CATALOG_ENTRY, T.subtypeOf(CATALOG_ENTRY));

export const catalogFunctions = [
  including('include', 'Declares classes, unless they are declared already.'),
  including(
    'contain',
    'Includes classes, and contains them in the current class or defined resource.',
    (scope, included, { span }) => scope.resource.contain(included, span),
  ),
  including(
    'require',
    'Includes classes, and makes the current class or defined resource require them.',
    addRequirement,
  ),
  defineFunction<ScopedCall>('realize', {
    doc: 'Puts virtual resources in the catalog. They may be declared later.',
    signatures: [
      signature([T.any, repeated(T.any)], T.undef, (call, first, rest) => {
        const scope = call.scope;
        scope.compilation.collections.push(
          new Realization(scope, flatten(rest, flatten(first)).map(targetOf), call.span),
        );
        return null;
      }),
    ],
  }),
  defineFunction<ScopedCall>('defined', {
    doc: "Whether any of these exists so far: a class or resource type by name, a declared resource, or a `'$variable'`.",
    signatures: [
      signature([DEFINABLE, repeated(DEFINABLE)], T.boolean, (call, first, rest) =>
        [first, ...rest].some((value) => isDefined(call.scope, value)),
      ),
    ],
  }),
  defineFunction<ScopedCall>('tag', {
    doc: 'Adds tags to the current class or defined resource, and so to everything in it.',
    signatures: [
      signature([T.any, repeated(T.any)], T.undef, (call, first, rest) => {
        call.scope.resource.addTags([first, ...rest].map(legacyArgument));
        return null;
      }),
    ],
  }),
  defineFunction<ScopedCall>('tagged', {
    doc: 'Whether the current class or defined resource, or the catalog so far, has every one of these tags.',
    signatures: [
      signature([T.any, repeated(T.any)], T.boolean, (call, first, rest) => {
        const { resource, compilation } = call.scope;
        const tags = [first, ...rest].map((tag) => stringify(tag).toLowerCase());
        return tags.every((tag) => compilation.tags.has(tag) || resource.isTagged(tag));
      }),
    ],
  }),
  defineFunction<ScopedCall>('create_resources', {
    doc: 'Declares a resource for each entry of a hash of titles and attributes. The type may begin with `@` or `@@`.',
    signatures: [signature([T.string, T.hash(), optional(T.hash())], T.undef, createResources)],
  }),
];
