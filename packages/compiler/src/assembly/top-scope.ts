/** What exists before any manifest runs: the node's variables, the main stage and class, and `$settings`. */
import { Hash, isArray, newestVersion, type Value } from '@bunraku/values';
import { Definition } from '../loader/definition.ts';
import { versionCommand } from '../loader/environment-layout.ts';
import { ResourceKind } from '../loader/resource-kind.ts';
import type { CompilerSettings } from '../settings.ts';
import type { Compilation } from './compilation.ts';
import { requireKind } from './declare.ts';
import { Resource, settingOf } from './resource.ts';
import { Scope } from './scope.ts';

const SETTINGS_CLASS = new Definition('class', 'settings', undefined, []);

/** `$trusted`: 'remote' where a certificate vouches for the name and extensions. */
export function trustedFacts(certname: string, authenticated: 'local' | 'remote', extensions = Hash.EMPTY): Hash {
  const [, hostname = certname, domain = null] = /^([^.]*)\.(.*)$/s.exec(certname) ?? [];
  return Hash.of({ authenticated, certname, extensions, hostname, domain, external: Hash.EMPTY });
}

function holdsUndef(value: Value): boolean {
  if (isArray(value)) return value.some(holdsUndef);
  if (!(value instanceof Hash)) return value === null;
  for (const item of value.values()) if (typeof item === 'object' && holdsUndef(item)) return true;
  return false;
}

function blanked(value: Value): Value {
  if (isArray(value)) return value.map(blanked);
  return value instanceof Hash ? new Hash(Array.from(value, ([key, item]) => [key, blanked(item)])) : (value ?? '');
}

/** Puppet reads a null among the facts, at any depth, as an empty string. */
export const withoutUndef = (facts: Hash): Hash => (holdsUndef(facts) ? (blanked(facts) as Hash) : facts);

function serverIdentity({ puppetVersion, followsNodeVersion, implementation }: CompilerSettings, facts: Hash): Hash {
  const own = followsNodeVersion ? ['clientversion', 'puppetversion', 'aio_agent_version'] : [];
  const serverversion = newestVersion(puppetVersion, ...own.map((name) => facts.get(name)));
  return Hash.of({ serverimplementation: implementation, serverversion });
}

function setNodeVariables({ own: variables, compilation }: Scope): void {
  const { request, facts, environment, settings } = compilation;
  const serverFacts = serverIdentity(settings, facts).merge(request.serverFacts ?? Hash.EMPTY);
  // The classifier's parameters beat facts, and facts beat the server's.
  for (const source of [request.classification?.parameters, facts, serverFacts]) {
    source?.forEach((value, name) => {
      if (typeof name === 'string') variables.add(name, value);
    });
  }
  variables.set('environment', environment.name);
  variables.set('trusted', request.trusted ?? trustedFacts(request.node, 'local'));
  variables.set('server_facts', serverFacts.set('environment', environment.name));
  variables.set('facts', facts);
}

export const isVouchedFor = ({ trusted }: Compilation['request']): boolean =>
  trusted?.get('authenticated') === 'remote';

/** Where no certificate vouches for a node, the compile stands for a run on the node itself, under its own name. */
const namedAfter = (node: string, { visibleByCertname = {} }: CompilerSettings): Record<string, string> =>
  Object.fromEntries(Object.entries(visibleByCertname).map(([name, pieces]) => [name, pieces.join(node)]));

function addSettingsClass(top: Scope, stage: Resource): void {
  const { compilation } = top;
  const { settings, environment, request } = compilation;
  const resource = new Resource(ResourceKind.CLASS, 'Settings', undefined, new Map(), SETTINGS_CLASS);
  resource.evaluated = true;
  compilation.resourceTable.add(resource);
  stage.contain(resource);
  const scope = new Scope(compilation, SETTINGS_CLASS, resource, top);
  const all = Hash.of({
    ...settings.visible,
    ...(isVouchedFor(request) ? undefined : namedAfter(request.node, settings)),
    config_version: versionCommand(environment.layout) ?? '',
    environment: environment.name,
    modulepath: environment.layout.modulepath.join(':'),
    manifest: environment.layout.manifest ?? null,
  });
  all.forEach((value: Value, name) => scope.own.set(name as string, value));
  scope.own.set('all_local', all);
  compilation.classScopes.set('settings', scope);
  compilation.addClass('settings');
}

export function createTopScope(compilation: Compilation, definition: Definition): Scope {
  const { program, resourceTable } = compilation;
  const named = (): Resource['settings'] => new Map([['name', settingOf('main', 'manifest')]]);
  const stage = new Resource(requireKind(program, 'stage'), 'main', undefined, named(), undefined);
  const main = new Resource(ResourceKind.CLASS, 'main', undefined, named(), definition);
  main.evaluated = true;
  const top = new Scope(compilation, definition, main, undefined);
  resourceTable.add(stage);
  addSettingsClass(top, stage);
  resourceTable.add(main);
  setNodeVariables(top);
  return top;
}
