// Decides who applies each resource: a native provider, or a type in Ruby.
import { builtinSchemas, bundledSchemas, METAPARAMETERS, nativeSchema, type CatalogResource } from '@bunraku/catalog';
import { problem, stringify, type Value } from '@bunraku/values';
import { NATIVE_TYPES, type NativeType } from './native-types.ts';
import type { Provider, ProviderContext, ProviderRegistry } from './provider.ts';
import { hasRubyType, mayClaimDefault, rubyProviders } from './ruby/libraries.ts';
import type { RubySession } from './ruby/session.ts';
import { UNDOING } from './ruby/undo-record.ts';

/** A file reads the attributes of its fragments, so both must be on one side. */
const READS_FROM = new Map([['concat_file', 'concat_fragment']]);

const nativeType = (type: string): NativeType | undefined =>
  Object.hasOwn(NATIVE_TYPES, type) ? NATIVE_TYPES[type] : undefined;

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as T;
}

/** True of a resource written for a newer version of a module than the one that a native type follows. */
function usesOtherAttributes({ type, parameters }: CatalogResource): boolean {
  const { attributes } = bundledSchemas.get(type.toLowerCase()) ?? {};
  const isKnown = (name: string): boolean => name === 'name' || METAPARAMETERS.has(name) || !!attributes?.has(name);
  return attributes !== undefined && ![...parameters.keys()].every(isKnown);
}

/** The providers that a catalog names for each type that it applies or purges; null stands for the default. */
function usesIn(resources: readonly CatalogResource[]): Map<string, Set<string | null>> {
  const uses = new Map<string, Set<string | null>>();
  const note = (type: string, named?: Value): unknown =>
    remembered(uses, type.toLowerCase(), () => new Set()).add(typeof named === 'string' ? named : null);
  for (const { type, kind, title, parameters } of resources) {
    if (kind !== 'compilable_type' || type === 'Stage') continue;
    note(type, parameters.get('provider'));
    if (type === 'Resources') note(stringify(parameters.get('name') ?? title));
  }
  return uses;
}

export function createRegistry(context: ProviderContext): ProviderRegistry {
  const providers = new Map<string, Promise<Provider>>();
  const outgrown = new Map<string, boolean>();
  const natively = new Map<string, Promise<boolean>>();
  let opening: Promise<RubySession> | undefined;
  const ruby = (type: string): Promise<RubySession> =>
    (opening ??= import('./ruby/session.ts').then(({ RubySession }) => RubySession.open(context, `The type ${type}`)));

  /** Ruby providers keep whole files in memory and would write over our changes, so they then get the whole type. */
  const isOutgrown = (type: string | undefined): boolean =>
    type !== undefined &&
    remembered(
      outgrown,
      type,
      () =>
        bundledSchemas.has(type) &&
        context.catalog.resources.some((it) => it.type.toLowerCase() === type && usesOtherAttributes(it)) &&
        hasRubyType(context, type),
    );

  const isKnown = (type: string): boolean => nativeSchema(type) !== undefined || hasRubyType(context, type);

  async function decide(type: string, named: string | null): Promise<boolean> {
    const native = nativeType(type);
    if (!native || isOutgrown(type) || isOutgrown(READS_FROM.get(type))) return false;
    if (!native.providers) return true;
    const inModules = rubyProviders(context, type);
    // The types that are native copies of a module's have that module's provider beside them, and do not yield to it.
    if (!builtinSchemas.has(type)) for (const name of native.providers) inModules.delete(name);
    if (named !== null) return native.providers.includes(named) && !inModules.has(named);
    const usual = native.usual ? await native.usual() : native.providers[0];
    if (usual === undefined || inModules.has(usual)) return false;
    return (
      ![...inModules.values()].some(mayClaimDefault) ||
      !(await (await ruby(type)).call('module_is_default', type, native.providers))
    );
  }

  const servesNatively = (type: string, named: string | null): Promise<boolean> =>
    remembered(natively, `${type} ${named}`, () => decide(type, named));

  async function check(): Promise<void> {
    const missing: string[] = [];
    const inRuby: [string, (string | null)[]][] = [];
    for (const [type, all] of usesIn(context.catalog.resources)) {
      const named: (string | null)[] = [];
      if (!isKnown(type)) missing.push(`The type ${type} is neither native nor in a module`);
      else for (const provider of all) if (!(await servesNatively(type, provider))) named.push(provider);
      if (named.length > 0) inRuby.push([type, named]);
    }
    if (inRuby.length > 0) {
      const session = await ruby(inRuby.map(([type]) => type).join(', and the type '));
      missing.push(...((await session.call('missing', inRuby)) as string[]));
    }
    if (missing.length === 0) return;
    const list = missing.map((line) => `\n  ${line}`).join('');
    throw problem('cannot-run', `Nothing was changed, because this machine cannot run all of the catalog:${list}`);
  }

  return {
    check,
    isNative: servesNatively,
    // A Ruby that could not be started has been reported by whatever needed it.
    close: async () => (await opening?.catch(() => undefined))?.close(),
    schemaOf: async (type) => {
      const isNative = (nativeType(type) || builtinSchemas.has(type)) && !isOutgrown(type);
      return isNative || !isKnown(type) ? nativeSchema(type) : (await ruby(type)).schemaOf(type);
    },
    providerOf: async (type, resource) => {
      const given = resource?.parameters.get('provider');
      const named = given === undefined ? null : stringify(given);
      if (!resource?.parameters.has(UNDOING) && (await servesNatively(type, named))) {
        return remembered(providers, type, async () => (await nativeType(type)!.load())(context));
      }
      // Each Ruby provider is prefetched, and may fail, by itself.
      return remembered(providers, `${type} in Ruby by ${named}`, async () => {
        if (!isKnown(type)) throw problem('unknown-type', `Could not find resource type '${type}'`);
        return (await import('./ruby/provider.ts')).rubyProvider(type, await ruby(type));
      });
    },
  };
}
