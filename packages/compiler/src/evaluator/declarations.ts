/** The expressions that put something in the catalog: declarations, defaults, overrides and arrows. */
import type { Attribute, Expression, Relationship, ResourceAmendment, ResourceDeclaration } from '@bunraku/language';
import {
  ClassType,
  DEFAULT,
  flatten,
  Hash,
  interned,
  problem,
  ResourceType,
  stringify,
  typeNameOf,
  type Span,
  type Value,
} from '@bunraku/values';
import { requireKind } from '../assembly/declare.ts';
import type { Setting } from '../assembly/resource.ts';
import type { Scope } from '../assembly/scope.ts';
import type { ResourceKind } from '../loader/resource-kind.ts';
import { located } from '../runtime/located.ts';
import { evaluateDeclaration } from './classes.ts';
import { compileExpression, spanOf, type Evaluate, type Unit } from './expression.ts';

export type Settings = Map<string, Setting>;

/** A default or an override remembers whose code set it, since that decides who may override it in turn. */
export function compileAttributes(
  nodes: readonly Attribute[],
  unit: Unit,
  origin: Setting['origin'],
  declaration?: Span,
): Evaluate<Settings> {
  const attributes = nodes.map((node) => ({
    name: interned(node.name),
    appends: node.operator === '+>',
    span: spanOf(node, unit),
    evaluate: compileExpression(node.value, unit),
  }));
  return (scope) => {
    const settings: Settings = new Map();
    const author = origin === 'manifest' ? undefined : scope.definition;
    for (const { name, appends, span, evaluate } of attributes) {
      const value = evaluate(scope);
      if (name !== '*') {
        addSetting(settings, name, { value, origin, span, author, appends }, declaration);
      } else if (value instanceof Hash) {
        for (const [key, item] of value)
          addSetting(settings, attributeName(key, span), { value: item, origin, span, author, appends }, declaration);
      } else {
        throw problem('bad-attributes', `'* =>' expects a Hash, got ${typeNameOf(value)}`, { at: span });
      }
    }
    return settings;
  };
}

export function attributeName(key: Value, at: Span | undefined): string {
  if (typeof key === 'string') return key;
  throw problem('bad-attributes', `The name of an attribute must be a String, not ${typeNameOf(key)}`, { at });
}

function addSetting(settings: Settings, name: string, setting: Setting, declaration: Span | undefined): void {
  const { size } = settings;
  if (settings.set(name, setting).size > size) return;
  throw problem('duplicate-attribute', `The attribute '${name}' has already been set`, {
    at: setting.span,
    related: declaration ? [{ label: 'declared', at: declaration }] : [],
  });
}

function compileKind(node: Expression, unit: Unit): Evaluate<ResourceKind> {
  if (node.kind === 'word') {
    let kind: ResourceKind | undefined;
    return () => (kind ??= requireKind(unit.program, node.value));
  }
  const evaluate = compileExpression(node, unit);
  const isType = node.kind === 'typeName' || (node.kind === 'access' && node.target.kind === 'typeName');
  return (scope) => {
    const type = evaluate(scope);
    if (isType && type instanceof ClassType && type.className === undefined) return requireKind(unit.program, 'class');
    if (isType && type instanceof ResourceType && type.resourceType !== undefined && type.title === undefined) {
      return requireKind(unit.program, type.resourceType);
    }
    throw problem(
      'bad-resource-type',
      `Illegal resource type: expected a type name or an untitled Resource type, got ${stringify(type)}`,
      {
        at: spanOf(node, unit),
      },
    );
  };
}

function checkTitle(title: Value, at: Span): asserts title is string {
  if (typeof title === 'string' && title !== '') return;
  let message = `Illegal title type: expected String, got ${typeNameOf(title)}`;
  if (title === null) message = 'Missing title: the title expression resulted in undef';
  else if (title === '') message = 'Empty string title: a title must have at least one character';
  throw problem('bad-title', message, { at });
}

function merged(...layers: (Settings | undefined)[]): Settings {
  const all: Settings = new Map();
  for (const layer of layers) layer?.forEach((setting, name) => all.set(name, setting));
  return all;
}

export function compileDeclaration(node: ResourceDeclaration, unit: Unit): Evaluate {
  const { form } = node;
  const span = spanOf(node, unit);
  const evaluateKind = compileKind(node.type, unit);
  const bodies = node.bodies.map((body) => ({
    titleSpan: spanOf(body.title, unit),
    title: compileExpression(body.title, unit),
    attributes: compileAttributes(body.attributes, unit, 'manifest', span),
  }));

  const declare = (scope: Scope): Value => {
    const firstTitle = bodies[0]?.title(scope) ?? null;
    if (bodies.length === 1 && typeof firstTitle === 'string' && firstTitle !== '') {
      const settings = bodies[0]!.attributes(scope);
      const kind = evaluateKind(scope);
      return [evaluateDeclaration(scope, { kind, title: firstTitle, settings, form, span }).reference];
    }
    const planned: { title: string; settings: Settings }[] = [];
    let common: Settings | undefined;
    for (const body of bodies) {
      const value = body === bodies[0] ? firstTitle : body.title(scope);
      const titles = typeof value === 'string' ? [value] : flatten(value);
      for (const title of titles) if (title !== DEFAULT) checkTitle(title, body.titleSpan);
      const settings = body.attributes(scope);
      for (const title of titles) {
        if (typeof title === 'string') planned.push({ title, settings });
        else if (common)
          throw problem('duplicate-title', "The title 'default' has already been used in this resource expression");
        else common = settings;
      }
    }
    const kind = evaluateKind(scope);
    return planned.map(({ title, settings }) => {
      // A resource keeps the map that it is given.
      const own = common || planned.length > 1 ? merged(common, settings) : settings;
      return evaluateDeclaration(scope, { kind, title, settings: own, form, span }).reference;
    });
  };
  return (scope) => {
    try {
      return declare(scope);
    } catch (error) {
      throw located(error, span);
    }
  };
}

function setDefaults(scope: Scope, target: Value, attributes: Evaluate<Settings>): void {
  if (!(target instanceof ResourceType) || target.resourceType === undefined || target.title !== undefined) {
    throw problem('bad-resource-type', `Illegal resource type: defaults cannot be set for ${stringify(target)}`);
  }
  for (const [name, setting] of attributes(scope)) scope.addDefault(target.name, name, setting);
}

function override(scope: Scope, target: Value, attributes: Evaluate<Settings>, span: Span): void {
  const settings = attributes(scope);
  for (const reference of flatten(target)) {
    if (!(reference instanceof ResourceType) || reference.title === undefined || reference.name === 'Class') {
      throw problem('bad-override', `Resource override can only operate on resources, got ${stringify(reference)}`);
    }
    scope.compilation.overrides.add(reference.name, reference.title, { settings, author: scope.definition, span });
  }
}

export function compileAmendment(node: ResourceAmendment, unit: Unit): Evaluate {
  const span = spanOf(node, unit);
  const evaluateTarget = compileExpression(node.target, unit);
  const attributes = compileAttributes(
    node.attributes,
    unit,
    node.kind === 'defaults' ? 'resource-default' : 'override',
  );
  const amend = node.kind === 'defaults' ? setDefaults : override;
  return (scope) => {
    try {
      const target = evaluateTarget(scope);
      amend(scope, target, attributes, span);
      return target;
    } catch (error) {
      throw located(error, span);
    }
  };
}

export function compileRelationship(node: Relationship, unit: Unit): Evaluate {
  const left = compileExpression(node.left, unit);
  const right = compileExpression(node.right, unit);
  const span = spanOf(node, unit);
  return (scope) => {
    try {
      return scope.compilation.chains.add(left(scope), node.operator, right(scope), span);
    } catch (error) {
      throw located(error, span);
    }
  };
}
