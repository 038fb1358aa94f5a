import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import { placeOfResource } from '@bunraku/catalog/graph';
import { Deferred, Hash, isArray, messageOf, problem, Sensitive, type Value } from '@bunraku/values';

/** Makes one call, whose arguments hold no Deferred. */
export type Resolver = (call: Deferred) => Value;

function holds(value: Value, matches: (value: Value) => boolean): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (matches(value)) return true;
  if (isArray(value)) return value.some((item) => holds(item, matches));
  if (value instanceof Hash) return holds([...value.values()], matches);
  if (value instanceof Sensitive) return holds(value.value, matches);
  return value instanceof Deferred && holds(value.args, matches);
}

const isDeferred = (value: Value): boolean => value instanceof Deferred;
const isSensitive = (value: Value): boolean => value instanceof Sensitive;

export function hasDeferred({ parameters }: Pick<CatalogResource, 'parameters'>): boolean {
  let found = false;
  parameters.forEach((value) => (found ||= typeof value === 'object' && holds(value, isDeferred)));
  return found;
}

function resolveValue(value: Value, resolve: Resolver): Value {
  if (isArray(value)) return value.map((item) => resolveValue(item, resolve));
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, item]) => [key, resolveValue(item, resolve)]));
  if (value instanceof Sensitive) return new Sensitive(resolveValue(value.value, resolve));
  if (!(value instanceof Deferred)) return value;
  return resolve(new Deferred(value.name, resolveValue(value.args, resolve) as readonly Value[]));
}

/** A copy in which the chosen parameters are resolved. One whose calls took or gave a secret becomes Sensitive. */
export function resolveParameters(
  resource: CatalogResource,
  resolve: Resolver | undefined,
  chosen: (name: string) => boolean = () => true,
): CatalogResource {
  const parameters = new Map(resource.parameters);
  const sensitive = new Set(resource.sensitiveParameters);
  for (const [name, value] of resource.parameters) {
    if (!chosen(name) || !holds(value, isDeferred)) continue;
    const fail = (reason: string): Error =>
      problem('deferred-failed', `Could not resolve '${name}' of ${referenceTo(resource)}: ${reason}`, {
        at: placeOfResource(resource),
      });
    let resolved = resolveValue(value, (call) => {
      if (!resolve) throw fail('this run has no resolver for Deferred values');
      try {
        const result = resolve(call);
        if (holds([call.args, result], isSensitive)) sensitive.add(name);
        return result;
      } catch (error) {
        const hidden = sensitive.has(name) || holds(call.args, isSensitive);
        throw fail(hidden ? `${call.name}() failed; the message is hidden, as it may show a secret` : messageOf(error));
      }
    });
    while (resolved instanceof Sensitive) resolved = resolved.value;
    // Left out, the attribute would be unmanaged without a word.
    if (resolved === null) throw fail('the result is undef');
    parameters.set(name, resolved);
  }
  return { ...resource, parameters, sensitiveParameters: [...sensitive] };
}
