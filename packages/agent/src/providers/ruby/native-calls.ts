// Ruby code may read a native resource, or stop a service, through its provider. `native_provider.rb` is the other end.
import { Hash, problem, type Value } from '@bunraku/values';
import type { PackageSpec } from '../package/manager.ts';
import type { ProviderContext } from '../provider.ts';
import { attributesIn } from './catalog-view.ts';

export async function callNative(action: string, args: readonly Value[], context: ProviderContext): Promise<Value> {
  const [type, title, parameters] = args as [string, string, Hash];
  if (action === 'instances') {
    const instances = await (await context.providerOf(type)).survey?.instances?.();
    if (!instances) throw problem('unlistable-type', `Resources of type ${type} cannot be listed`);
    return instances.map((instance) => instance.title);
  }
  const declared = context.resources.find(type, title);
  const resource = await context.standalone({
    type,
    title,
    parameters: action === 'differences' ? declared!.parameters : attributesIn(parameters),
    sensitive: [...(declared?.sensitive ?? [])],
  });
  const { provider, spec } = resource;
  if (action === 'read') return new Hash((await provider.survey?.read(spec)) ?? []);
  if (action === 'list_packages') {
    const { manager } = spec as PackageSpec;
    const installed = (await manager.list()).filter(({ versions }) => versions.length > 0);
    return installed.map(({ name, versions }) => [name, versions.at(-1)!]);
  }
  if (action === 'latest_package') {
    const wanted = spec as PackageSpec;
    return wanted.manager.latest(wanted, await wanted.manager.query(wanted));
  }
  if (action === 'refresh') {
    await provider.refresh?.run(spec);
    return null;
  }
  const plan = await provider.plan(spec);
  if (action === 'in_sync?') return plan.changes.length === 0;
  if (action === 'differences') return plan.changes.map(({ property }) => property);
  if (plan.changes.length > 0) await context.applyAside(resource, plan);
  return null;
}
