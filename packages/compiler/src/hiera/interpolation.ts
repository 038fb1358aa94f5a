/** `%{…}` in data and in `hiera.yaml`. */
import { didYouMean, Hash, isArray, problem, rubyString, withinStringLimit, type Value } from '@bunraku/values';
import { follow, splitKey, type Segment } from './key.ts';

/** Where the things named between the braces come from. */
export interface Interpolator {
  /** Undefined for a variable that is not set. */
  variable(name: string): Value | undefined;
  /** Told of each dotted name that leads to nothing. */
  onUnset?(name: string): void;
  /** Absent where functions are not allowed. Gives the empty string for a key that is not found. */
  lookup?(key: string): Value;
  /** Told of each integer that becomes text. */
  onInteger?(value: number): void;
}

interface Placeholder {
  readonly method: 'scope' | 'lookup' | 'alias' | 'literal';
  /** Whether it is written as a function, which `hiera.yaml` does not allow. */
  readonly isCall: boolean;
  readonly argument: string;
  readonly root: string;
  readonly path: readonly Segment[];
}

type Template = readonly (string | Placeholder)[];

const METHODS = ['alias', 'hiera', 'literal', 'lookup', 'scope'] as const;
const EMPTY = /^(["']?)(?:::)?\1$/;
const CALL = /^(\w+)\((?:"([^"]+)"|'([^']+)')\)$/;

function parsePlaceholder(expression: string): Placeholder | '' {
  if (EMPTY.test(expression)) return '';
  const [, name, doubleQuoted, singleQuoted] = CALL.exec(expression) ?? [];
  const method = METHODS.find((known) => known === (name ?? 'scope'));
  if (!method) {
    throw problem('bad-interpolation', `Unknown interpolation function '${name}'`, {
      hint: didYouMean(name!, METHODS) ?? `The functions are ${METHODS.join(', ')}.`,
    });
  }
  const argument = doubleQuoted ?? singleQuoted ?? expression;
  const [root, ...path] = method === 'scope' ? splitKey(argument) : [argument];
  const isCall = name !== undefined;
  return { method: method === 'hiera' ? 'lookup' : method, isCall, argument, root: String(root), path };
}

const MAX_CACHED_TEMPLATES = 20_000;
const templates = new Map<string, Template>();

function templateOf(text: string): Template {
  let template = templates.get(text);
  if (!template) {
    const pieces = text.split(/%\{([^}]*)\}/);
    template = pieces.map((piece, index) => (index % 2 === 0 ? piece : parsePlaceholder(piece.trim())));
    if (templates.size >= MAX_CACHED_TEMPLATES) templates.clear();
    templates.set(text, template);
  }
  return template;
}

/** The value of a dotted variable name, such as `facts.os.family`. */
export function readDotted(name: string, from: Interpolator): Value {
  const [root, ...path] = splitKey(name);
  return follow(from.variable(String(root)), path, name) ?? null;
}

function read({ method, isCall, argument, root, path }: Placeholder, from: Interpolator): Value {
  if (isCall && !from.lookup) {
    throw problem('bad-interpolation', `Interpolation functions such as ${method}() are not allowed in hiera.yaml`);
  }
  if (method !== 'scope') return method === 'literal' ? argument : from.lookup!(argument);
  const value = follow(from.variable(root), path, argument);
  if (value === undefined) from.onUnset?.(argument);
  return value ?? null;
}

function interpolateText(text: string, from: Interpolator, open: readonly string[]): Value {
  const template = templateOf(text);
  let result = '';
  for (const part of template) {
    if (typeof part === 'string') {
      result += part;
    } else if (part.method === 'alias') {
      if (template.length === 3 && template[0] === '' && template[2] === '') return read(part, from);
      throw problem('bad-interpolation', "An 'alias' interpolation must be the entire string", {
        hint: "Use 'lookup' to put a value inside other text.",
      });
    } else {
      let value = read(part, from);
      // What was read is interpolated in turn, so a variable can name itself.
      if (hasInterpolation(value)) {
        const name = `${part.method}('${part.argument}')`;
        if (open.includes(name)) throw problem('recursive-lookup', `Recursive lookup: ${[...open, name].join(' → ')}`);
        value = interpolate(value, from, [...open, name]);
      }
      if (typeof value === 'number') from.onInteger?.(value);
      result = withinStringLimit(result + rubyString(value));
    }
  }
  return result;
}

export function hasInterpolation(value: Value): boolean {
  if (typeof value === 'string') return value.includes('%{');
  if (isArray(value)) return value.some(hasInterpolation);
  if (value instanceof Hash) for (const entry of value) if (entry.some(hasInterpolation)) return true;
  return false;
}

export function interpolate(value: Value, from: Interpolator, open: readonly string[] = []): Value {
  if (typeof value === 'string') return value.includes('%{') ? interpolateText(value, from, open) : value;
  if (isArray(value)) return value.map((item) => interpolate(item, from, open));
  if (!(value instanceof Hash)) return value;
  const result = new Hash();
  for (const [key, item] of value) result.set(interpolate(key, from, open), interpolate(item, from, open));
  return result;
}
