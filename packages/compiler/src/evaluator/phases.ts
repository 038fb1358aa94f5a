/** The order of a compile. */
import { limitExceeded, problem } from '@bunraku/values';
import type { Compilation } from '../assembly/compilation.ts';
import { declareNode, ensureClass, requireClass } from '../assembly/declare.ts';
import { finishResources } from '../assembly/finish.ts';
import type { Scope } from '../assembly/scope.ts';
import { LIMITS } from '../limits.ts';
import { checkParameters, evaluateContainer, evaluateMain } from './containers.ts';

/** Gives the node's scope; undefined when the site manifest has no node definitions. */
function evaluateNode({ code: { site }, node, topScope }: Compilation): Scope | undefined {
  if (!site.hasNodes) return undefined;
  for (const name of [node.toLowerCase(), 'default']) {
    const exact = site.find('node', name);
    if (exact) return evaluateContainer(declareNode(topScope, exact));
    for (const { pattern, node: definition } of site.nodePatterns) {
      const captures = pattern.match(name);
      if (captures) return evaluateContainer(declareNode(topScope, definition), captures);
    }
  }
  throw problem('unknown-node', `Could not find node statement with name 'default' or '${node}'`);
}

/** In the order given, whether they have parameters or not. They are evaluated with the defined resources. */
function declareClassifiedClasses(scope: Scope): void {
  for (const { name, parameters } of scope.compilation.request.classification?.classes ?? []) {
    ensureClass(scope, requireClass(scope, name), undefined, parameters?.size ? parameters : undefined);
  }
}

function runCollections({ collections }: Compilation): boolean {
  let found = false;
  for (const collection of collections) found = collection.collect() || found;
  return found;
}

function runDefinitions(compilation: Compilation): boolean {
  const waiting = compilation.unevaluated.filter((resource) => !resource.evaluated);
  const ready = waiting.filter((resource) => !resource.virtual);
  compilation.unevaluated = waiting.filter((resource) => resource.virtual);
  for (const resource of ready) evaluateContainer(resource);
  return ready.length > 0;
}

/** Collectors and defined types feed each other, so they take turns until neither has anything left to do. */
function generate(compilation: Compilation): void {
  for (let round = 0; round <= LIMITS.generations; round++) {
    const collected = runCollections(compilation);
    if (!runDefinitions(compilation) && !collected) return;
  }
  const error = limitExceeded('The depth of defined types that declare each other', LIMITS.generations);
  const at = compilation.unevaluated.at(-1)?.span;
  throw at ? error.locate(at) : error;
}

export function evaluateManifests(compilation: Compilation): void {
  evaluateMain(compilation.topScope);
  declareClassifiedClasses(evaluateNode(compilation) ?? compilation.topScope);
  generate(compilation);
  compilation.chains.resolve();
  finishResources(compilation, (resource) => checkParameters(resource, (name) => resource.settings.get(name)?.value));
}
