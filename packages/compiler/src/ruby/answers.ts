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
import type { Call, ResourceView } from '../call.ts';
import { askFleet } from '../functions/puppetdb-query.ts';
import type { LookupContext } from '../hiera/lookup-context.ts';
import { takeChanges } from './changes.ts';
import { asParameter } from './crossing.ts';
import { functionSource } from './function-source.ts';
import { rubyFilesOf } from './ruby-files.ts';
import type { Session } from './session.ts';
import { findErb, inlineErb, templateMessage } from './template-message.ts';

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
  answer(({ compilation }, type: string, title: string, ...args: Args) =>
    // The main class has that title, but the empty name.
    body(compilation.findResource(type, type === 'Class' && title === 'main' ? '' : title)!, ...args),
  );

const describeResource = (resource: ResourceView | undefined): Value | undefined =>
  resource && [resource.type, resource.title];

/** One hash for as long as the top scope stays the same, so that Ruby can keep it. */
const createTopVariables = (): { hash: Hash } => ({ hash: Hash.EMPTY });

/** The top scope's variables, and then those that this scope adds or hides. */
function allVariables({ compilation, large }: Session, { scope }: Call): Value {
  const top = compilation.state(createTopVariables);
  const current = [...compilation.topScope.visibleVariables()];
  if (current.length !== top.hash.size || current.some(([name, value]) => top.hash.get(name) !== value)) {
    top.hash = new Hash(current);
  }
  const local = [...scope.visibleVariables()].filter(([name, value]) => top.hash.get(name) !== value);
  return [large.share(top.hash), new Hash(local.map(([name, value]) => [name, large.share(value)]))];
}

function fileAndLine(span: Span | undefined): Value[] {
  if (!span) return [];
  const { file, line } = placeOf(span);
  return [file ?? '', line!];
}

const scopeAnswers = {
  variable: answer((session, handle: Handle, name: string) => {
    const value = session.callOf(handle).scope.lookup(name);
    return value === undefined ? null : [session.large.share(value)];
  }),
  all_variables: answer((session, handle: Handle) => allVariables(session, session.callOf(handle))),
  assign: answer((session, handle: Handle, name: string, value: Value) =>
    session.callOf(handle).scope.assign(name, value),
  ),
  local_variables: answer((session, handle: Handle) => {
    const local = new Hash();
    for (const [name, value] of session.callOf(handle).scope.localVariables())
      local.set(name, session.large.share(value));
    return local;
  }),
  changed: answer(takeChanges),
  scope_identity: answer((session, handle: Handle) => session.crossing.holdOnce(session.callOf(handle).scope)),
  with_variables: answer((session, handle: Handle, variables: Iterable<[string, Value]>) => {
    const { compilation, scope, span } = session.callOf(handle);
    return session.crossing.hold({ compilation, scope: scope.withVariables(variables), span });
  }),
  defaults: answer((session, handle: Handle, type: string) =>
    asParameter(new Hash(session.callOf(handle).scope.defaultsFor(type))),
  ),
  own_resource: answer((session, handle: Handle) => describeResource(session.callOf(handle).scope.resource)),
  source: answer((session, handle: Handle) => {
    const { resource, moduleName = null } = session.callOf(handle).scope;
    if (resource.type === 'Node') return [resource.title, 'node', moduleName];
    if (resource.type !== 'Class') return [resource.type.toLowerCase(), 'definition', moduleName];
    return [resource.title.toLowerCase().replace(/^main$/, ''), 'hostclass', moduleName];
  }),
  place: answer((session) => fileAndLine(session.active.call.span)),
};

const callAnswers = {
  call_function: answer((session, handle: Handle, name: string, args: Value[], block: Callable | null) => {
    const { scope, span } = session.callOf(handle);
    return scope.callFunction(name, args, span, block ?? undefined);
  }),
  query: answer((session, query: string) => askFleet(session.active.call, query)),
  has_function: answer(({ compilation }, name: string) => compilation.hasFunction(name)),
  legacy_function: answer(({ compilation: { environment } }, name: string) => {
    const file = rubyFilesOf(environment).findLegacyFunction(name);
    return file === undefined ? null : functionSource(environment, file);
  }),
  source_of: answer(({ crossing }, number: string) => crossing.sources.get(Number(number))!.fields),
  kept: answer(({ large }, number: number) => large.numbered(number)),
  frozen: answer(({ frozen }, number: number) => frozen.numbered(number)),
  thaw: answer(({ frozen }) => frozen.thaw()),
  call_lambda: answer((session, handle: number, args: Value[]) =>
    session.crossing.heldAs<Callable>(handle).invoke(args),
  ),
  choose_signature: answer((session, name: string, args: Value[], block: Callable | null) =>
    session.signatures.get(name)!.choose(session.active.call, args, block ?? undefined),
  ),
  open_template: answer((session, handle: Handle, name: Value) => {
    const call = session.callOf(handle);
    return templateMessage(session.large, call, findErb(call, stringify(name)));
  }),
  open_inline_template: answer((session, handle: Handle, text: Value) =>
    templateMessage(session.large, session.callOf(handle), inlineErb(stringify(text))),
  ),
  lookup_context: answer((session, handle: number, method: string, args: Value[], block: Callable | null) =>
    session.crossing.heldAs<LookupContext>(handle).method(method)!(args, block ?? undefined),
  ),
  log: answer(({ compilation }, level: LogLevel, message: Value, source: string | null) =>
    compilation.log({ level, message: stringify(message), source: source ?? undefined }),
  ),
  warn_once: answer((session, kind: string, key: string, message: Value) => {
    const code = kind === 'undefined_variables' ? 'unknown-variable' : 'deprecated';
    session.compilation.warnOnce(key, warningDiagnostic(code, stringify(message), { at: session.active.call.span }));
  }),
};

const catalogAnswers = {
  node: answer(({ compilation }) => compilation.node),
  classes: answer(({ compilation }) => compilation.classes()),
  catalog_tags: answer(({ compilation }) => compilation.catalogTags()),
  resources: answer((session) => session.compilation.resources().map((resource) => describeResource(resource)!)),
  find_resource: answer((session, type: string, title: Value) =>
    describeResource(session.compilation.findResource(type, stringify(title))),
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

const HOUSEKEEPING = new Set([
  'source_of',
  'kept',
  'frozen',
  'thaw',
  'follows_reads',
  'opened',
  'library_folders',
  'watch',
  'patched',
  'built_in_type',
]);

/** Whether Ruby asks this, or not, according to what it already has. No result depends on that. */
export const isHousekeeping = (question: string, [subject]: readonly Value[]): boolean =>
  HOUSEKEEPING.has(question) || (question === 'setting' && subject !== 'environment');

export const ANSWERS: Readonly<Record<string, Answer>> = {
  ...scopeAnswers,
  ...callAnswers,
  ...catalogAnswers,
  ...valueAnswers,
};
