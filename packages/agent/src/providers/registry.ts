// Decides who applies each resource: a native provider, or Ruby through the bridge.
import {
  bundledSchemas,
  METAPARAMETERS,
  nativeSchema,
  type CatalogResource,
  type ResourceSchema,
} from '@bunraku/catalog';
import { problem, stringify } from '@bunraku/values';
import { hasRivalProvider, hasRubyType } from './bridge/libraries.ts';
import type { BridgeSession } from './bridge/session.ts';
import { NATIVE_TYPES, type NativeType } from './native-types.ts';
import type { Provider, ProviderContext, ProviderRegistry, Resource } from './provider.ts';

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

/** Accepts what the catalog says, so that only the resources of this type fail for want of a Ruby library. */
function schemaFromUse(type: string, resources: readonly CatalogResource[]): ResourceSchema {
  const native = nativeSchema(type);
  const used = ['name', ...resources.flatMap(({ parameters }) => [...parameters.keys()])];
  const attributes = used
    .filter((name) => !METAPARAMETERS.has(name))
    .map((name) => [name, { kind: 'parameter' }] as const);
  return {
    name: type,
    namevars: ['name'],
    isomorphic: false,
    parseTitle: (title) => new Map([['name', title]]),
    ...native,
    attributes: new Map([...attributes, ...(native?.attributes ?? [])]),
  };
}

async function whyNotNative(native: NativeType, type: string, resource?: Resource): Promise<string | undefined> {
  const named = resource?.parameters.get('provider');
  if (named !== undefined && native.providers?.includes(stringify(named)) === false) {
    return `The ${type} provider '${stringify(named)}' is not among the native ones (${native.providers.join(', ')})`;
  }
  const isUsual = (await native.isUsual?.()) ?? true;
  return isUsual ? undefined : `The type ${type} is native only on the Debian and Red Hat families`;
}

export function createRegistry(context: ProviderContext): ProviderRegistry {
  const providers = new Map<string, Promise<Provider>>();
  const outgrown = new Map<string, boolean>();
  const yielded = new Map<string, Promise<boolean>>();
  let opening: Promise<BridgeSession> | undefined;
  const bridge = (): Promise<BridgeSession> =>
    (opening ??= import('./bridge/session.ts').then(({ BridgeSession }) => new BridgeSession(context)));

  const declared = (type: string): CatalogResource[] =>
    context.catalog.resources.filter((resource) => resource.type.toLowerCase() === type);

  const isOutgrown = (type: string | undefined): boolean =>
    type !== undefined &&
    remembered(
      outgrown,
      type,
      () => bundledSchemas.has(type) && hasRubyType(context, type) && declared(type).some(usesOtherAttributes),
    );

  /** True if a module's own provider is this machine's default for a native type. */
  async function yieldsDefault(type: string, own: readonly string[]): Promise<boolean> {
    if (!hasRivalProvider(context, type, own)) return false;
    const session = await bridge();
    if (session.unavailable === undefined) return session.call('module_is_default', type, own) === true;
    const message = `A module's provider of ${type} may be the default here, but without the Puppet or OpenVox library the native one is used`;
    context.log({ level: 'warning', message });
    return false;
  }

  async function servesNatively(native: NativeType, type: string, resource: Resource | undefined): Promise<boolean> {
    if (isOutgrown(type) || isOutgrown(READS_FROM.get(type))) {
      // Ruby providers keep whole files in memory and would write over our changes, so they get the whole type.
      if ((await bridge()).unavailable === undefined || !isOutgrown(type)) return false;
      if (resource && usesOtherAttributes(resource.declaration)) return false;
    }
    const named = resource?.parameters.get('provider');
    const own = native.providers;
    if (!own) return true;
    if (named !== undefined) return own.includes(stringify(named));
    return !(await remembered(yielded, type, () => yieldsDefault(type, own))) && (native.isUsual?.() ?? true);
  }

  return {
    close: async () => (await opening)?.close(),
    schemaOf: async (type) => {
      const native = nativeSchema(type);
      if (native ? !isOutgrown(type) : !hasRubyType(context, type)) return native;
      const session = await bridge();
      return session.unavailable === undefined ? session.schemaOf(type) : schemaFromUse(type, declared(type));
    },
    providerOf: async (type, resource) => {
      const native = nativeType(type);
      if (native && (await servesNatively(native, type, resource))) {
        return remembered(providers, type, async () => (await native.load())(context));
      }
      if (!native && !hasRubyType(context, type))
        throw problem('unknown-type', `Could not find resource type '${type}'`);
      // Each Ruby provider is prefetched, and may fail, by itself.
      const key = `${type} in Ruby by ${stringify(resource?.parameters.get('provider') ?? '')}`;
      return remembered(providers, key, async () =>
        (await import('./bridge/provider.ts')).bridgeProvider(
          type,
          await bridge(),
          native && (await whyNotNative(native, type, resource)),
        ),
      );
    },
  };
}
