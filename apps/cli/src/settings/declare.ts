/** The kinds of setting. Each turns the text of a flag or a file into a typed value. */
import os from 'node:os';
import path from 'node:path';

export interface Setting<Value = unknown> {
  readonly doc: string;
  /** Stands for the value in help, such as `PATH`. A switch has none. */
  readonly placeholder: string | undefined;
  /** Text that may refer to other settings as `$name`, or a way to ask the machine, with words for the manual. */
  readonly default: string | { readonly description: string; compute(): string };
  /** Other defaults, by the major `puppet_version` from which each holds. */
  readonly since?: Readonly<Record<number, string>>;
  readonly choices?: readonly string[];
  /** Other names that Puppet knows it by. */
  readonly aliases?: readonly string[];
  /** May hold a password, so it is never printed whole or shown to manifests. */
  readonly secret?: boolean;
  /** What `parse` takes, as in "must be …". */
  readonly expects: string;
  /** Returns INVALID for text that is not what the setting `expects`. */
  parse(text: string): Value | typeof INVALID;
}

export const INVALID = Symbol('invalid');

type Default = Setting['default'];
type Declare<Value> = (fallback: Default, doc: string) => Setting<Value>;

const kind =
  <Value>(placeholder: string | undefined, expects: string, parse: Setting<Value>['parse']): Declare<Value> =>
  (fallback, doc) => ({ doc, placeholder, default: fallback, expects, parse });

const SECONDS_IN = { '': 1, s: 1, m: 60, h: 3600, d: 86_400, y: 365 * 86_400 };

const absolute = (text: string): string => path.resolve(text.replace(/^~(?=\/|$)/, () => os.homedir()));

const splitOn = (separator: string, text: string): string[] =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

const wholeNumber = (text: string, limit: number): number | typeof INVALID =>
  /^\d+$/.test(text) && Number(text) <= limit ? Number(text) : INVALID;

export const declareSwitch = kind(undefined, 'true or false', (text) => {
  if (/^(true|yes)$/i.test(text)) return true;
  return /^(false|no)$/i.test(text) ? false : INVALID;
});

export const flag = (fallback: boolean, doc: string): Setting<boolean> => declareSwitch(String(fallback), doc);

export const text = kind('TEXT', 'text', (value) => value);

export const list = kind<readonly string[]>('A,B', 'a list', (value) => splitOn(',', value));

export const count = kind('N', 'a whole number', (value) => wholeNumber(value, Number.MAX_SAFE_INTEGER));

export const port = kind('PORT', 'a port number up to 65535', (value) => wholeNumber(value, 65_535));

/** In seconds. */
export const duration = kind('DURATION', 'a duration such as 30, 90s, 15m, 2h, 7d or 5y', (value) => {
  const [, amount, unit] = /^(\d{1,12})([smhdy]?)$/.exec(value) ?? [];
  return amount === undefined ? INVALID : Number(amount) * SECONDS_IN[unit as keyof typeof SECONDS_IN];
});

/** In seconds; Infinity for `unlimited`. */
export const durationOrUnlimited = kind('DURATION', "a duration such as 90s or 15m, or 'unlimited'", (value) =>
  value === 'unlimited' ? Infinity : duration('', '').parse(value),
);

/** In bytes. */
export const size = kind('SIZE', 'a size such as 4096, 64k, 512m or 2g', (value) => {
  const [, amount, unit = ''] = /^(\d{1,12})(?:([kmg])i?)?b?$/i.exec(value) ?? [];
  return amount === undefined ? INVALID : Number(amount) * 1024 ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
});

export const location = kind('PATH', 'a path', (value) => (value === '' ? INVALID : absolute(value)));

export const searchPath = kind<readonly string[]>('DIR:DIR', 'a list of paths', (value) =>
  splitOn(':', value).map(absolute),
);

/** The last releases of Puppet's own. */
const LATEST = new Map([
  ['7', '7.34.0'],
  ['8', '8.10.0'],
]);

export const puppetVersion = kind('X.Y.Z', 'a version such as 8.10.0', (value) =>
  /^\d+\.\d+\.\d+[\w.+-]*$/.test(value) ? value : (LATEST.get(value.replace(/\.x$/, '')) ?? INVALID),
);

export const oneOf = <const Choice extends string>(
  choices: readonly Choice[],
  fallback: NoInfer<Choice> | Exclude<Default, string>,
  doc: string,
): Setting<Choice> => ({
  doc,
  placeholder: choices.join('|'),
  default: fallback,
  choices,
  expects: `one of ${choices.join(', ')}`,
  parse: (value) => choices.find((choice) => choice === value) ?? INVALID,
});

/** A setting of the given kind that is undefined while its text is empty. */
export function optional<Value>(declare: Declare<Value>, doc: string, fallback = ''): Setting<Value | undefined> {
  const required = declare(fallback, doc);
  return { ...required, parse: (value) => (value === '' ? undefined : required.parse(value)) };
}
