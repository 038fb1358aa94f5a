/** Runs the code of a class, node or defined resource. */
import { problem, stringify, type Value } from '@bunraku/values';
import { asParameter } from '../assembly/references.ts';
import { settingOf, type Resource } from '../assembly/resource.ts';
import { Scope } from '../assembly/scope.ts';
import { lookupClassParameter } from '../hiera/class-parameters.ts';
import type { Definition } from '../loader/definition.ts';
import { Jump, Next, Return } from '../runtime/control-flow.ts';
import { located } from '../runtime/located.ts';
import type { Captures } from '../runtime/matching.ts';
import { compileDefinition } from './definitions.ts';
import type { Evaluate } from './expression.ts';
import {
  argumentsProblem,
  evaluateDefault,
  namedArgumentFault,
  type CompiledParameter,
  type Parameters,
} from './parameters.ts';

function lookUpParameters(scope: Scope): void {
  const { resource, definition, compilation } = scope;
  const call = { compilation, scope, span: resource.span ?? resource.includedAt };
  for (const parameter of compileDefinition(compilation, definition).parameters.list) {
    if ((resource.settings.get(parameter.name)?.value ?? null) !== null) continue;
    const found = lookupClassParameter(call, parameter.key);
    // An `undef` in the data does not beat a default.
    if (found === undefined || (found === null && parameter.default)) continue;
    resource.set(parameter.name, settingOf(found, 'hiera'));
  }
}

/** Checks a resource's parameters against its definition; `valueOf` gives undefined for one that has no value. */
export function checkParameters(resource: Resource, valueOf: (name: string) => Value | undefined): void {
  const { compilation } = resource.scope!;
  const { parameters } = compileDefinition(compilation, resource.definition!);
  const { topScope } = compilation;
  let unknown: string[] | undefined;
  let faults: string[] | undefined;
  for (const name of resource.settings.keys()) if (!resource.accepts(name)) (unknown ??= []).push(name);
  let culprit = unknown?.[0];
  for (const parameter of parameters.list) {
    const value = valueOf(parameter.name);
    const fault = value === undefined && parameter.default ? undefined : namedArgumentFault(parameter, value, topScope);
    if (fault === undefined) continue;
    (faults ??= []).push(fault);
    culprit ??= parameter.name;
  }
  resource.checked = true;
  if (culprit === undefined) return;
  const { span: setAt } = resource.settings.get(culprit) ?? {};
  const declaredAt = resource.span ?? resource.includedAt ?? resource.realizedAt;
  const related = setAt && declaredAt ? [{ label: resource.span ? 'declared' : 'included', at: declaredAt }] : [];
  throw argumentsProblem(resource.toString(), faults ?? [], unknown ?? [], parameters, {
    at: setAt ?? declaredAt,
    related,
  });
}

function bindParameters(scope: Scope, { list, byName }: Parameters): void {
  const { resource, own, compilation } = scope;
  const { settings } = resource;
  let accepted = 0;
  settings.forEach(({ value }, name) => {
    const slot = byName.get(name)?.slot;
    if (slot !== undefined || resource.accepts(name)) accepted++;
    if (name !== 'name' && name !== 'title') own.set(name, asParameter(value), slot);
  });
  own.binding = byName;
  for (const parameter of list) {
    const { name, slot } = parameter;
    const given = own.at(slot);
    if (!parameter.default || (given ?? null) !== null) continue;
    const value = asParameter(evaluateDefault(parameter, scope));
    own.set(name, value, slot);
    if (value === null) continue;
    resource.set(name, parameter.literalSetting ?? settingOf(value, 'parameter-default', parameter.defaultSpan));
    if (given === undefined) accepted++;
  }
  own.binding = undefined;
  const isAccepted = (parameter: CompiledParameter): boolean =>
    namedArgumentFault(parameter, own.at(parameter.slot), compilation.topScope) === undefined;
  resource.checked = accepted === settings.size && list.every(isAccepted);
  if (!resource.checked) checkParameters(resource, (name) => own.get(name));
}

function bindNames(scope: Scope): void {
  const { resource, definition, parent } = scope;
  if (definition.moduleName !== undefined) scope.assign('module_name', definition.moduleName);
  if (parent?.definition.moduleName !== undefined) scope.assign('caller_module_name', parent.definition.moduleName);
  const isClass = definition.kind === 'class';
  if (isClass) lookUpParameters(scope);
  const name = resource.settings.get('name')?.value ?? resource.givenTitle;
  scope.assign('title', isClass ? resource.title.toLowerCase() : resource.givenTitle);
  scope.assign('name', isClass ? stringify(name).toLowerCase() : name);
}

function joinStage({ resource, compilation }: Scope): void {
  const name = resource.parameter('stage') ?? resource.scope?.resource.parameter('stage') ?? 'main';
  const stage = compilation.resourceTable.find('Stage', stringify(name));
  if (!stage)
    throw problem('unknown-stage', `Could not find stage ${stringify(name)} specified by ${resource.toString()}`);
  if (stage.title !== 'main' && !resource.parameter('stage'))
    resource.set('stage', settingOf(stage.title, 'container'));
  stage.contain(resource);
}

function runBodies(scope: Scope, bodies: readonly Evaluate[], mayReturn: boolean): void {
  try {
    for (const body of bodies) body(scope);
  } catch (jump) {
    if (!(jump instanceof Jump)) throw jump;
    if (!mayReturn || !(jump instanceof Next || jump instanceof Return)) throw jump.misplaced();
  }
}

/** Evaluates the site manifest's own code, in the top scope. */
export function evaluateMain(scope: Scope): void {
  bindNames(scope);
  joinStage(scope);
  runBodies(scope, compileDefinition(scope.compilation, scope.definition).bodies, false);
}

function inheritedScope(resource: Resource, parent: Definition): Scope {
  const { compilation } = resource.scope!;
  evaluateContainer(compilation.resourceTable.find('Class', parent.name)!);
  const scope = compilation.classScope(parent.name);
  if (scope) return scope;
  throw problem(
    'inheritance-cycle',
    `${resource.toString()} is declared before its parent class '${parent.name}' is ready`,
    {
      hint: `A class that '${parent.name}' inherits from declares it.`,
    },
  );
}

/** Does nothing if the resource has been evaluated, or is being. `captures` are those of a node's pattern. */
export function evaluateContainer(resource: Resource, captures?: Captures): Scope | undefined {
  if (resource.evaluated) return undefined;
  resource.evaluated = true;
  const definition = resource.definition!;
  const outer = resource.scope!;
  const { compilation } = outer;
  const { runningScope } = compilation;
  resource.inheritTags(outer.resource);
  compilation.enterCall();
  try {
    const inherited = definition.parent && inheritedScope(resource, definition.parent);
    const scope = new Scope(compilation, definition, resource, inherited ?? outer, inherited);
    compilation.runningScope = scope;
    if (definition.kind !== 'define') compilation.addClass(definition.name);
    bindNames(scope);
    if (definition.kind === 'class') compilation.classScopes.set(definition.name, scope);
    const { parameters, bodies } = compileDefinition(compilation, definition);
    bindParameters(scope, parameters);
    if (definition.kind === 'class') joinStage(scope);
    scope.captures = captures;
    runBodies(scope, bodies, definition.kind !== 'node');
    scope.captures = undefined;
    compilation.resourceTable.noteChange(resource);
    return scope;
  } catch (error) {
    throw located(error, resource.span ?? resource.realizedAt, `${resource.toString()} declared`);
  } finally {
    compilation.runningScope = runningScope;
    compilation.leaveCall();
  }
}
