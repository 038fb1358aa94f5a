/**
 * The common cases of those of stdlib's functions whose input differs from node to node, without Ruby. Each holds only
 * for the code whose digest is in `stdlib-releases.ts`, and leaves every other case, every failure included, to it.
 */
import { DataType, Hash, identityOf, isArray, toJson, type Value } from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';
import { legacyArgument } from '../functions/legacy-arguments.ts';
import type { Environment } from '../loader/environment.ts';
import type { CodeSource } from './code-source.ts';
import { functionSource } from './function-source.ts';
import { isDebugging } from './host.ts';
import { rubyFilesOf } from './ruby-files.ts';
import { isForwarder, isKnownCode } from './stdlib-releases.ts';

/** Undefined, before it has changed anything, when the case is one for Ruby. */
type Take = (call: Call, args: readonly Value[]) => Value | undefined;

interface Shortcut {
  /** The legacy functions that the Ruby one calls. */
  readonly helpers?: readonly string[];
  readonly take: Take;
}

const isName = (value: Value | undefined): value is string => typeof value === 'string' && value !== '';
const isTitle = (value: Value | undefined): value is string | number => isName(value) || typeof value === 'number';
const hasTextKeys = (value: Value): value is Hash => value instanceof Hash && [...value.keys()].every(isName);

function ensureResource(call: Call, [type, title, given = Hash.EMPTY, ...more]: readonly Value[]): Value | undefined {
  const { compilation, scope } = call;
  if (!isName(type) || !/^(?!class$)[a-z][\w:]*$/i.test(type) || !(given instanceof Hash) || more.length > 0) return;
  if (isArray(title) && title.every(isTitle)) {
    for (const item of title) call.scope.callFunction('ensure_resource', [type, item, given], call.span);
    return null;
  }
  if (!isTitle(title)) return;
  if (!call.scope.callFunction('defined', [type.toLowerCase()], call.span)) return;
  const parameters = legacyArgument(given) as Hash;
  const existing = compilation.findResource(type, String(title));
  if (!existing) {
    call.scope.callFunction('create_resources', [type, new Hash([[title, parameters]])], call.span);
    return null;
  }
  const isSet = ([name, value]: readonly [Value, Value]): boolean =>
    isName(name) &&
    name !== 'title' &&
    identityOf(existing.parameter(name.toLowerCase()) ?? null) === identityOf(value);
  return existing !== scope.resource && [...parameters].every(isSet) ? null : undefined;
}

function fact({ compilation }: Call, [path, ...more]: readonly Value[]): Value | undefined {
  if (!isName(path) || !/^[^."]+(?:\.[^."]+)*$/.test(path) || more.length > 0) return;
  let value: Value = compilation.topScope.lookup('facts')!;
  for (const key of path.split('.')) {
    if (!(value instanceof Hash)) return value === null ? null : undefined;
    value = value.get(key) ?? null;
  }
  return value;
}

const VALIDATORS = new Map<Value | undefined, (value: Value) => boolean>([
  ['validate_array', isArray],
  ['validate_bool', (value) => typeof value === 'boolean'],
  ['validate_hash', (value) => value instanceof Hash],
  ['validate_string', (value) => typeof value === 'string' || value === null],
]);

function validateLegacy(_call: Call, [type, validator, value, ...more]: readonly Value[]): Value | undefined {
  if (!(type instanceof DataType) || value === undefined || more.length > 0) return;
  if (process.env.STDLIB_LOG_DEPRECATIONS === 'true') return;
  return VALIDATORS.get(validator)?.(value) && type.isInstance(value) ? null : undefined;
}

function hasKey(_call: Call, [hash, key, ...more]: readonly Value[]): Value | undefined {
  if (!(hash instanceof Hash) || !isName(key) || more.length > 0) return;
  // Ruby is given some other kinds of key as text, which then might match.
  return hash.has(key) || (hasTextKeys(hash) ? false : undefined);
}

function merge(_call: Call, args: readonly Value[]): Value | undefined {
  return args.every(hasTextKeys) ? args.reduce((all, hash) => all.merge(hash), new Hash()) : undefined;
}

/** Versions of Ruby's JSON library disagree about floats and empty collections, and limit nesting. */
function hasOneJsonForm(value: Value, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  const items = isArray(value) ? value : hasTextKeys(value) ? [...value.values()] : [];
  return items.length > 0 && depth < 50 && items.every((item) => hasOneJsonForm(item, depth + 1));
}

function toJsonPretty(_call: Call, [data, ...more]: readonly Value[]): Value | undefined {
  if (typeof data !== 'object' || data === null || more.length > 0 || !hasOneJsonForm(data, 0)) return;
  return `${toJson(data, { pretty: true })}\n`;
}

/** Since stdlib 9, an old name warns and calls the one under `stdlib::`. */
const forwardTo =
  (name: string): Take =>
  ({ scope, span }, args) => {
    const message = `This function is deprecated, please use stdlib::${name} instead.`;
    scope.callFunction('deprecation', [name, message, false], span);
    return scope.callFunction(`stdlib::${name}`, args, span);
  };

/** By the name without `stdlib::`. */
const SHORTCUTS = new Map<string, Shortcut>([
  ['ensure_resource', { take: ensureResource, helpers: ['defined_with_params'] }],
  ['fact', { take: fact }],
  ['has_key', { take: hasKey }],
  ['merge', { take: merge }],
  ['to_json_pretty', { take: toJsonPretty }],
  [
    'validate_legacy',
    { take: validateLegacy, helpers: ['deprecation', 'is_bool', ...(VALIDATORS.keys() as Iterable<string>)] },
  ],
]);

function shortcutFor(environment: Environment, name: string, code: CodeSource): Take | undefined {
  if (isForwarder(name, code)) return forwardTo(name);
  const hasKnownHelper = (helper: string): boolean => {
    const file = rubyFilesOf(environment).findLegacyFunction(helper);
    return file !== undefined && isKnownCode(helper, functionSource(environment, file));
  };
  const shortcut = SHORTCUTS.get(name.replace(/^stdlib::/, ''));
  return shortcut && isKnownCode(name, code) && (shortcut.helpers ?? []).every(hasKnownHelper)
    ? shortcut.take
    : undefined;
}

/** `inRuby` is the function that `code` defines. */
export function withShortcut(environment: Environment, code: CodeSource, inRuby: PuppetFunction): PuppetFunction {
  // With `debug` on, the Ruby says what it does.
  const take = isDebugging(environment.settings) ? undefined : shortcutFor(environment, inRuby.name, code);
  if (!take) return inRuby;
  return {
    ...inRuby,
    invoke(call, args, block) {
      const result = block ? undefined : take(call, args);
      return result === undefined ? inRuby.invoke(call, args, block) : result;
    },
  };
}
