/** What happens to resources once no more can come: late overrides, inherited tags and metaparameters, checks. */
import { METAPARAMETERS, RELATIONSHIP_METAPARAMETERS } from '@bunraku/catalog';
import { didYouMean, flatten, problem, Sensitive } from '@bunraku/values';
import { located } from '../runtime/located.ts';
import type { Compilation } from './compilation.ts';
import { targetOf } from './references.ts';
import { NO_SETTINGS, settingOf, type Resource, type Setting } from './resource.ts';

const INHERITED_METAPARAMETERS = ['noop', 'schedule', 'audit', 'loglevel', 'alias', 'tag', 'stage'];

function checkAttributes(resource: Resource): void {
  for (const name of resource.settings.keys()) {
    if (resource.accepts(name)) continue;
    const { span } = resource.settings.get(name)!;
    const from = resource.exporter === undefined ? '' : `, exported by ${resource.exporter},`;
    throw problem('unknown-attribute', `${resource.toString()}${from} has no parameter named '${name}'`, {
      at: span ?? resource.span ?? resource.realizedAt,
      hint: didYouMean(name, [...resource.kind.schema!.attributes.keys(), ...METAPARAMETERS]),
      related: span ? [{ label: 'declared', at: resource.span }] : [],
    });
  }
}

function withMetaparameters(outer: ReadonlyMap<string, Setting>, resource: Resource): ReadonlyMap<string, Setting> {
  let all = outer;
  for (const name of INHERITED_METAPARAMETERS) {
    const setting = resource.settings.get(name);
    if (setting && setting.value !== null) all = new Map(all).set(name, setting);
  }
  return all;
}

/** Puppet hands these down only through what the main class contains; the agent passes on the rest. */
function inheritFromContainers(main: Resource): void {
  const inherited = new Map<Resource, ReadonlyMap<string, Setting>>();
  const reached = new Set([main]);
  for (const container of reached) {
    const handed = inherited.get(container) ?? withMetaparameters(NO_SETTINGS, container);
    for (const inner of container.contents ?? []) {
      for (const [name, { value, span }] of handed) {
        if ((inner.parameter(name) ?? null) === null) inner.set(name, settingOf(value, 'container', span));
      }
      if (handed.size > 0 && inner.contents) inherited.set(inner, withMetaparameters(handed, inner));
      inner.inheritTags(container);
      if (inner.contents) reached.add(inner);
    }
  }
}

function checkRelationships(resource: Resource, { resourceTable, chains }: Compilation): void {
  for (const name of RELATIONSHIP_METAPARAMETERS) {
    const setting = resource.settings.get(name);
    if (!setting) continue;
    const at = setting.span ?? resource.span ?? resource.realizedAt ?? resource.includedAt;
    try {
      // Puppet looks for the references inside a Sensitive as they print, and finds only those given as text.
      const { value } = setting;
      for (const reference of flatten(
        value instanceof Sensitive && typeof value.value === 'string' ? value.value : value,
      )) {
        if (reference === null || (typeof reference === 'string' && chains.verified.has(reference))) continue;
        const { type, title } = targetOf(reference);
        if (resourceTable.find(type, title)) continue;
        const from = resource.exporter === undefined ? '' : `, exported by ${resource.exporter}`;
        throw problem(
          'unknown-resource',
          `Could not find resource '${type}[${title}]' in parameter '${name}' of ${resource.toString()}${from}`,
          {
            hint: didYouMean(title, resourceTable.titles(type)),
          },
        );
      }
    } catch (error) {
      throw located(error, at);
    }
  }
}

/** `checkParameters` holds a class or defined resource to its definition. */
export function finishResources(compilation: Compilation, checkParameters: (resource: Resource) => void): void {
  const { resourceTable, overrides, collections, topScope } = compilation;
  for (const resource of resourceTable.all) {
    if (!resource.scope) continue;
    overrides.applyWaiting(resource);
    if (!resource.evaluated) resource.inheritTags(resource.scope.resource);
    if (resource.kind.schema) checkAttributes(resource);
    else if (!resource.checked) checkParameters(resource);
  }
  inheritFromContainers(topScope.resource);
  overrides.finish();
  for (const collection of collections) collection.finish();
  for (const resource of resourceTable.all) if (!resource.virtual) checkRelationships(resource, compilation);
}
