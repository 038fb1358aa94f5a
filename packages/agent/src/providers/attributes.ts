// Reads a resource's parameters as the types that providers work with. A bad value throws, and is named unless secret.
import { Binary, flatten, Float, inspect, isArray, isInteger, problem, Sensitive, stringify } from '@bunraku/values';
import type { DiagnosticError, Value } from '@bunraku/values';
import type { Resource } from './provider.ts';

type Parameters = Pick<Resource, 'parameters' | 'sensitive'>;

export function invalid({ parameters, sensitive }: Parameters, name: string, expected: string): DiagnosticError {
  const shown = sensitive.has(name) ? '[redacted]' : inspect(parameters.get(name) ?? null);
  return problem('invalid-value', `Parameter ${name} must be ${expected}, not ${shown}`);
}

function scalarText(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  if (value instanceof Sensitive) return scalarText(value.value);
  if (value instanceof Binary) return Buffer.from(value.bytes).toString();
  return typeof value === 'boolean' || isInteger(value) || value instanceof Float ? stringify(value) : undefined;
}

/** A string, number or boolean as text. As in Puppet, an array of one stands for its element. */
export function text(resource: Parameters, name: string): string | undefined {
  const value = resource.parameters.get(name);
  if (value === undefined || typeof value === 'string') return value;
  const found = scalarText(isArray(value) && value.length === 1 ? value[0]! : value);
  if (found === undefined) throw invalid(resource, name, 'a string');
  return found;
}

/** One text or an array of them; empty when the parameter is not given. */
export function list(resource: Parameters, name: string): string[] {
  const value = resource.parameters.get(name);
  if (value === undefined) return [];
  if (typeof value === 'string') return [value];
  return flatten(value).flatMap((item) => {
    const found = item === null ? [] : scalarText(item);
    if (found === undefined) throw invalid(resource, name, 'a string or an array of strings');
    return found;
  });
}

export function flag(resource: Parameters, name: string): boolean | undefined {
  const value = text(resource, name)?.toLowerCase();
  if (value === undefined) return undefined;
  if (value === 'true' || value === 'yes') return true;
  if (value === 'false' || value === 'no') return false;
  throw invalid(resource, name, 'true or false');
}

export function oneOf<const Choice extends string>(
  resource: Parameters,
  name: string,
  choices: readonly Choice[],
): Choice | undefined {
  const value = text(resource, name);
  if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
  throw invalid(resource, name, `one of ${choices.join(', ')}`);
}

/** A number, or text that spells one. */
export function numeric(
  resource: Parameters,
  name: string,
  { min = -Infinity, whole = false } = {},
): number | undefined {
  const value = text(resource, name);
  if (value === undefined) return undefined;
  if ((whole ? /^-?\d+$/ : /^-?\d*\.?\d+(e[-+]?\d+)?$/i).test(value) && Number(value) >= min) return Number(value);
  throw invalid(resource, name, `a ${whole ? 'whole ' : ''}number${min === -Infinity ? '' : ` of at least ${min}`}`);
}
