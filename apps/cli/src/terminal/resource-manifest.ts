import type { Instance } from '@bunraku/agent/survey';
import { Hash, inspect, isArray, quote, type Value } from '@bunraku/values';

/** Source text that evaluates to the value. `inspect` alone would lose a doubled or final backslash. */
function literal(value: Value): string {
  if (isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (value instanceof Hash) return `{${Array.from(value, (entry) => entry.map(literal).join(' => ')).join(', ')}}`;
  if (typeof value !== 'string') return inspect(value);
  return quote(value).startsWith('"') ? quote(value) : `'${value.replace(/\\(?=[\\']|$)|'/g, '\\$&')}'`;
}

/** `ensure` comes first, and the rest by name. */
export const orderedAttributes = ({ parameters }: Instance): [string, Value][] =>
  [...parameters].sort(([a], [b]) => Number(b === 'ensure') - Number(a === 'ensure') || (a < b ? -1 : 1));

export function asManifest(type: string, resource: Instance): string {
  const attributes = orderedAttributes(resource);
  const width = Math.max(...attributes.map(([name]) => name.length));
  const lines = attributes.map(([name, value]) => `  ${name.padEnd(width)} => ${literal(value)},\n`);
  return `${type} { ${literal(resource.title)}:\n${lines.join('')}}\n`;
}
