/**
 * The common cases of stdlib's functions that talk to the compile most, without Ruby. Each holds only for the files
 * whose digests are here, and leaves every other case, every failure included, to those files.
 */
import { DataType, Hash, identityOf, isArray, toJson, type Value } from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';
import { legacyArgument } from '../functions/legacy-arguments.ts';
import type { Environment } from '../loader/environment.ts';
import { isDebugging } from './host.ts';
import { digestFile, rubyFilesOf } from './ruby-files.ts';

/** The SHA-256 of each file in stdlib 8.5.0. A name in brackets is the legacy function, whatever hides it. */
const DIGESTS: Readonly<Record<string, string>> = {
  assert_private: '0c863d21db6f2822caabac857ac7491298c3d60841fd61f1f9e4793d9de09d9e',
  ensure_packages: '287bfb2ac90b0f1865d52640087296b8852bcfa3703e97db9409e6c582cc2493',
  ensure_resource: '70c020d7a8ba1251e4d215f73ba5d4804ad1b82408c10f0c6afe6478c76703b7',
  fact: '10eb4da2d090949285d0e94ca24d102c0c17c782e06714f070a9202a3d74d388',
  has_key: '10b2801f244aa0458524dcb71fc92d3ed49bfde0dc6d19731455d6bece592355',
  merge: '491140c5e8751dfcaf0fb49cbf18093ec4e8157add7a74b176af6018aab0bc77',
  to_json_pretty: '2c34f6a7f6339887028465e4bcdf17624318c1ade7b79af900683bfd4253198a',
  validate_legacy: 'b58d7ca78a27a1d9a95f86f9d3fb204537f7b01520abfb1f686f7cb168f87f6d',
  '[defined_with_params]': '522a8771d253096b879418c7d71993e8dfa0bd2a7b8db5607c83f7215469ec7c',
  '[deprecation]': '767951acab40f2f5080d7433f6d59c4476cffd153fe9122e04f334a772aa74c1',
  '[is_bool]': 'e8fa0c7fdf085e06249e50264816d5081d87a3b26881d774a83377e9da617f71',
  '[validate_array]': 'd4218405da5a68adeb1ac4d10a26eb2c077934134002e6b3e92d66001ba59be0',
  '[validate_bool]': 'c32655fbcf31961610823a27bc60faadc86e5e1fc2ec6d4abbd9487b960fbdec',
  '[validate_hash]': '05127761df674deb1d866232c7776bebd94e4e355a82ebb4b2cea1fe19325e13',
  '[validate_string]': '83778c405c140d29899efe9861e34fe6e0aa1a0d0e9e852637b97bbe37fa82a8',
};

interface Shortcut {
  /** The legacy functions that the Ruby one calls. */
  readonly helpers?: readonly string[];
  /** Undefined, before it has changed anything, when the case is one for Ruby. */
  readonly take: (call: Call, args: readonly Value[]) => Value | undefined;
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

function ensurePackages(call: Call, [packages, given = Hash.EMPTY, ...more]: readonly Value[]): Value | undefined {
  const names = isArray(packages) ? packages : [packages];
  if (!names.every(isName) || !(given instanceof Hash) || more.length > 0) return;
  const attributes = Hash.of({ ensure: 'installed' }).merge(given);
  if (attributes.get('ensure') === 'present') attributes.set('ensure', 'installed');
  for (const name of names) call.scope.callFunction('ensure_resource', ['package', name, attributes], call.span);
  return null;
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

function assertPrivate({ scope }: Call, args: readonly Value[]): Value | undefined {
  const own = scope.lookup('module_name');
  return args.length <= 1 && isName(own) && own === scope.lookup('caller_module_name') ? null : undefined;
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

const SHORTCUTS = new Map<string, Shortcut>([
  ['assert_private', { take: assertPrivate }],
  ['ensure_packages', { take: ensurePackages }],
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

/** `inRuby` is the function that `file` defines. */
export function withShortcut(environment: Environment, file: string, inRuby: PuppetFunction): PuppetFunction {
  const { name } = inRuby;
  const shortcut = SHORTCUTS.get(name);
  const isKnown = (key: string, path: string | undefined): boolean =>
    path !== undefined && environment.files.read(path, digestFile) === DIGESTS[key];
  const hasKnownHelper = (helper: string): boolean =>
    isKnown(`[${helper}]`, rubyFilesOf(environment).findLegacyFunction(helper));
  // With `debug` on, the Ruby says what it does.
  if (!shortcut || isDebugging(environment.settings) || !isKnown(name, file)) return inRuby;
  if (!(shortcut.helpers ?? []).every(hasKnownHelper)) return inRuby;
  return {
    name,
    invoke(call, args, block) {
      const result = block ? undefined : shortcut.take(call, args);
      return result === undefined ? inRuby.invoke(call, args, block) : result;
    },
  };
}
