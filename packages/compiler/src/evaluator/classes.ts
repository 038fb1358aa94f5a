/** The declarations whose code runs at once. */
import type { Span } from '@bunraku/values';
import { declareResource, ensureClass, requireClass, type Declaration } from '../assembly/declare.ts';
import type { Resource } from '../assembly/resource.ts';
import type { Scope } from '../assembly/scope.ts';
import { ResourceKind } from '../loader/resource-kind.ts';
import { evaluateContainer } from './containers.ts';

/** Declares any resource. A class is evaluated now, and a defined resource later. */
export function evaluateDeclaration(scope: Scope, declaration: Declaration): Resource {
  const resource = declareResource(scope, declaration);
  if (declaration.kind === ResourceKind.CLASS) evaluateContainer(resource);
  return resource;
}

/** All are added before any is evaluated. */
export function includeClasses(scope: Scope, names: readonly string[], at: Span | undefined): Resource[] {
  const definitions = names.map((name) => requireClass(scope, name));
  const resources = definitions.map(
    (definition) => scope.compilation.classScope(definition.name)?.resource ?? ensureClass(scope, definition, at),
  );
  for (const resource of resources) evaluateContainer(resource);
  return resources;
}
