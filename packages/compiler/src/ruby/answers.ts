/** What a module's Ruby may ask of the compile, by the name that the shim asks with. */
import {
  compare,
  describeMismatch,
  Hash,
  parseJson,
  placeOf,
  problem,
  Source,
  stringify,
  toRichJson,
  typeOf,
  warningDiagnostic,
  type Callable,
  type DataType,
  type LogLevel,
  type Span,
  type Value,
} from '@bunraku/values';
import type { ResourceView } from '../call.ts';
import { askFleet } from '../functions/puppetdb-query.ts';
import type { LookupContext } from '../hiera/lookup-context.ts';
import { asParameter } from './crossing.ts';
import type { Session } from './session.ts';
import { loadedFunctionsOf } from './signatures.ts';
import { allVariables, findErb, inlineErb, templateMessage } from './template-message.ts';

type Answer = (session: Session, args: readonly Value[]) => Value | undefined;
type Handle = number | null;

/** The shim is ours, so its arguments are trusted to have the declared types. */
const answer =
  <Args extends unknown[]>(body: (session: Session, ...args: Args) => Value | undefined | void): Answer =>
  (session, args) =>
    body(session, ...(args as unknown as Args)) as Value | undefined;

const aboutResource = <Args extends unknown[]>(
  body: (resource: ResourceView, ...args: Args) => Value | undefined | void,
): Answer =>
  answer((session, handle: number, ...args: Args) => body(session.crossing.heldAs<ResourceView>(handle), ...args));

const describeResource = (session: Session, resource: ResourceView | undefined): Value | undefined =>
  resource && [session.crossing.hold(resource), resource.type, resource.title];

function fileAndLine(span: Span | undefined): Value[] {
  if (!span) return [];
  const { file, line } = placeOf(span);
  return [file ?? '', line!];
}

const scopeAnswers = {
  variable: answer((session, handle: Handle, name: string) => {
    const value = session.callOf(handle).scope.lookup(name);
    return value === undefined ? null : [session.share(value)];
  }),
  all_variables: answer((session, handle: Handle) => allVariables(session, session.callOf(handle))),
  assign: answer((session, handle: Handle, name: string, value: Value) =>
    session.callOf(handle).scope.assign(name, value),
  ),
  replace: answer((session, handle: Handle, name: string, value: Value) =>
    session.callOf(handle).scope.replace(name, value),
  ),
  with_variables: answer((session, handle: Handle, variables: Iterable<[string, Value]>) => {
    const { compilation, scope, span } = session.callOf(handle);
    return session.crossing.hold({ compilation, scope: scope.withVariables(variables), span });
  }),
  defaults: answer((session, handle: Handle, type: string) =>
    asParameter(new Hash(session.callOf(handle).scope.defaultsFor(type))),
  ),
  own_resource: answer((session, handle: Handle) => describeResource(session, session.callOf(handle).scope.resource)),
  source: answer((session, handle: Handle) => {
    const { resource, moduleName = null } = session.callOf(handle).scope;
    if (resource.type === 'Node') return [resource.title, 'node', moduleName];
    if (resource.type !== 'Class') return [resource.type.toLowerCase(), 'definition', moduleName];
    return [resource.title.toLowerCase().replace(/^main$/, ''), 'hostclass', moduleName];
  }),
  place: answer((session) => fileAndLine(session.activeCall.span)),
};

const callAnswers = {
  call_function: answer((session, handle: Handle, name: string, args: Value[], block: Callable | null) => {
    const { scope, span } = session.callOf(handle);
    return scope.callFunction(name, args, span, block ?? undefined);
  }),
  query: answer((session, query: string) => askFleet(session.activeCall, query)),
  has_function: answer(({ compilation }, name: string) => compilation.hasFunction(name)),
  call_lambda: answer((session, handle: number, args: Value[]) =>
    session.crossing.heldAs<Callable>(handle).invoke(args),
  ),
  choose_signature: answer((session, name: string, args: Value[], block: Callable | null) =>
    loadedFunctionsOf(session.child)
      .get(name)!
      .choose(session.activeCall, args, block ?? undefined),
  ),
  open_template: answer((session, handle: Handle, name: Value) => {
    const call = session.callOf(handle);
    return templateMessage(session, call, findErb(call, stringify(name)));
  }),
  open_inline_template: answer((session, handle: Handle, text: Value) =>
    templateMessage(session, session.callOf(handle), inlineErb(session.child, stringify(text))),
  ),
  lookup_context: answer((session, handle: number, method: string, args: Value[], block: Callable | null) =>
    session.crossing.heldAs<LookupContext>(handle).method(method)!(args, block ?? undefined),
  ),
  log: answer(({ compilation }, level: LogLevel, message: Value, source: string | null) =>
    compilation.log({ level, message: stringify(message), source: source ?? undefined }),
  ),
  warn_once: answer((session, kind: string, key: string, message: Value) => {
    const code = kind === 'undefined_variables' ? 'unknown-variable' : 'deprecated';
    session.compilation.warnOnce(key, warningDiagnostic(code, stringify(message), { at: session.activeCall.span }));
  }),
};

const catalogAnswers = {
  node: answer(({ compilation }) => compilation.node),
  classes: answer(({ compilation }) => compilation.classes()),
  catalog_tags: answer(({ compilation }) => compilation.catalogTags()),
  resources: answer((session) =>
    session.compilation.resources().map((resource) => describeResource(session, resource)!),
  ),
  find_resource: answer((session, type: string, title: Value) =>
    describeResource(session, session.compilation.findResource(type, stringify(title))),
  ),
  resource_parameter: aboutResource((resource, name: string) => asParameter(resource.parameter(name) ?? null)),
  resource_parameters: aboutResource((resource) => asParameter(new Hash(resource.parameters()))),
  resource_set_parameter: aboutResource((resource, name: string, value: Value) => resource.setParameter(name, value)),
  resource_tags: aboutResource((resource) => resource.tags()),
  resource_add_tag: aboutResource((resource, tag: string) => resource.addTag(tag)),
  resource_details: aboutResource(({ virtual, exported, span }) => [virtual, exported, ...fileAndLine(span)]),
};

const valueAnswers = {
  parse_type: answer(({ compilation }, text: Value) => {
    if (typeof text === 'string') return compilation.parseType(text);
    throw problem('ruby-error', 'TypeParser#parse takes a String');
  }),
  is_instance: answer((_session, type: DataType, value: Value) => type.isInstance(value)),
  is_assignable: answer((_session, type: DataType, other: DataType) => type.isAssignableFrom(other)),
  type_parameters: answer((_session, type: DataType) => type.parameters),
  resolved_type: answer((_session, type: DataType) => type.resolved),
  generalized_type: answer((_session, type: DataType) => type.generalize()),
  type_of: answer((_session, value: Value, fidelity: Parameters<typeof typeOf>[1]) => typeOf(value, fidelity)),
  describe_mismatch: answer((_session, type: DataType, value: Value) => describeMismatch(type, value)),
  compare: answer((_session, left: Value, right: Value) => compare(left, right)),
  stringify: answer((_session, value: Value) => stringify(value)),
  to_rich_data: answer((_session, value: Value) => parseJson(new Source(undefined, toRichJson(value)))),
};

export const ANSWERS: Readonly<Record<string, Answer>> = {
  ...scopeAnswers,
  ...callAnswers,
  ...catalogAnswers,
  ...valueAnswers,
};
