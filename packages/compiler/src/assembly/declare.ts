/** The ways in which a resource enters the catalog. */
import { problem, stringify, type Hash, type Span, type Value } from '@bunraku/values';
import type { Definition } from '../loader/definition.ts';
import { ResourceKind } from '../loader/resource-kind.ts';
import { located } from '../runtime/located.ts';
import type { Program } from './program.ts';
import { classTitle } from './references.ts';
import { Resource, settingOf, type Setting } from './resource.ts';
import type { Scope } from './scope.ts';

export interface Declaration {
  readonly kind: ResourceKind;
  readonly title: Value;
  /** Becomes the resource's own. */
  readonly settings: Map<string, Setting>;
  readonly form: 'regular' | 'virtual' | 'exported';
  readonly span: Span | undefined;
}

export function requireKind(program: Program, name: string): ResourceKind {
  const kind = name.toLowerCase() === 'class' ? ResourceKind.CLASS : program.findResourceKind(name);
  if (kind?.schema && /^::[a-z]/.test(name)) {
    const hint = "Remove the '::'. Only a defined type's name may begin so.";
    throw problem('unknown-resource-type', `Unknown resource type: '${name}'`, { hint });
  }
  if (kind) return kind;
  throw problem('unknown-resource-type', `Unknown resource type: '${name}'`, {
    hint: program.code.hintFor('resource type', name),
  });
}

export function requireClass({ compilation }: Scope, name: string): Definition {
  const definition = compilation.code.findClass(name) ?? compilation.classScope(name)?.definition;
  if (definition) return definition;
  throw problem('unknown-class', `Could not find class '${name}' for ${compilation.node}`, {
    hint: compilation.code.hintFor('class', name),
  });
}

function add(scope: Scope, resource: Resource): void {
  const { compilation } = scope;
  const { settings, definition, type } = resource;
  const tags = settings.get('tag');
  if (tags) resource.addTags(tags.value, resource.span);
  if (definition?.kind === 'class' && definition.parent)
    ensureClass(scope, definition.parent, resource.span ?? resource.includedAt);
  if (definition && definition.kind !== 'define') for (const tag of resource.tags()) compilation.tags.add(tag);
  compilation.resourceTable.add(resource);
  if (definition) compilation.unevaluated.push(resource);
  // A class is contained by its stage, which is known only when it is evaluated.
  if (type === 'Class') return;
  if (settings.get('stage')?.value) {
    throw problem(
      'bad-stage',
      `Only classes can set 'stage'; normal resources like ${resource.toString()} cannot change run stage`,
    );
  }
  if (type !== 'Stage') scope.resource.contain(resource);
}

/** Adds it, and runs none of its code. */
export function declareResource(scope: Scope, { kind, title: given, settings, form, span }: Declaration): Resource {
  const title = stringify(given);
  const isClass = kind === ResourceKind.CLASS;
  if (isClass && form !== 'regular') throw problem('virtual-class', 'Classes cannot be virtual or exported');
  const definition = isClass ? requireClass(scope, title) : kind.definition;
  const resource = isClass
    ? new Resource(kind, classTitle(title), scope, settings, definition)
    : new Resource(kind, title, scope, settings, definition, given);
  resource.span = span;
  resource.virtual = form !== 'regular';
  resource.exported = form === 'exported';
  const defaults = scope.defaultSettings(kind.type);
  if (defaults.size > 0) for (const [name, setting] of defaults) if (!settings.has(name)) settings.set(name, setting);
  add(scope, resource);
  return resource;
}

/** Adds a class without evaluating it. With `parameters` it must be new. */
export function ensureClass(scope: Scope, definition: Definition, at: Span | undefined, parameters?: Hash): Resource {
  const existing = !parameters && scope.compilation.resourceTable.find('Class', definition.name);
  if (existing) return existing;
  const settings = new Map<string, Setting>();
  parameters?.forEach((value, name) => settings.set(stringify(name), settingOf(value, 'classifier')));
  const resource = new Resource(ResourceKind.CLASS, classTitle(definition.name), scope, settings, definition);
  resource.includedAt = at;
  add(scope, resource);
  return resource;
}

export function declareNode(scope: Scope, definition: Definition): Resource {
  const resource = new Resource(ResourceKind.NODE, definition.name, scope, new Map(), definition);
  resource.includedAt = definition.span;
  try {
    add(scope, resource);
  } catch (error) {
    throw located(error, definition.span);
  }
  return resource;
}
