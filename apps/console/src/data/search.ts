/** What people type into a search box. */
import type { FactPath, Reference } from '@bunraku/store';
import { capitalizeSegments, problem } from '@bunraku/values';

const escaped = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

export const containing = (text: string): RegExp => new RegExp(escaped(text), 'iu');
export const equalling = (text: string): RegExp => new RegExp(`^${escaped(text)}$`, 'iu');

export const unquoted = (text: string): string => text.trim().replace(/^(['"])(.*)\1$/s, '$2');

export const typeNamed = (name: string): string => capitalizeSegments(name.replace(/^::/, '').toLowerCase());

/** Reads `File[/x]`, `file['/x']` and `class:web::vhost`. */
export function referenceIn(text: string): Reference | undefined {
  const [, type, title] = /^(class):(?!:\w)(.+)$/is.exec(text) ?? /^@{0,2}([\w:]+)\[(.+)\]$/s.exec(text) ?? [];
  if (type === undefined || title === undefined) return undefined;
  const isClass = typeNamed(type) === 'Class';
  return { type: typeNamed(type), title: isClass ? typeNamed(unquoted(title)) : unquoted(title) };
}

/** A reference as its two parts, and any other text as it is. */
export const searchOrReference = (text: string | undefined): Partial<Reference> & { search?: string | undefined } =>
  referenceIn(text ?? '') ?? { search: text };

/** As in Hiera, a key with a dot in it is quoted: `networking.interfaces."eth0.1".ip`. */
export const dotted = (path: readonly string[]): string =>
  path.map((key) => (/^[^\s.,"'=<>~!(){}]+$/.test(key) ? key : JSON.stringify(key))).join('.');

const QUOTED = String.raw`"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"`;

export function pathIn(text: string): FactPath {
  const keys = text.trim().match(new RegExp(`${QUOTED}(?=\\.|$)|[^.]+`, 'g')) ?? [''];
  const whole = new RegExp(`^${QUOTED}$`);
  return keys.map((key) => (whole.test(key) ? (JSON.parse(key) as string) : key)) as unknown as FactPath;
}

/** Reads `FACT=VALUE`. With quotes and more after the value, it is PQL. */
export function factTestIn(text: string): { name: string; value: string } | undefined {
  const [, name, value] = new RegExp(String.raw`^((?:${QUOTED}|[^\s"=<>~!(){}])+)\s*=\s*(.*)$`, 's').exec(text) ?? [];
  if (name === undefined || value === undefined) return undefined;
  if (new RegExp(`^${QUOTED}$`).test(value)) return { name, value: JSON.parse(value) as string };
  return /\s(?:and|or)\s.*(?:[=<>~]|\s(?:in|is)\s)/s.test(value) ? undefined : { name, value: unquoted(value) };
}

/** The search that finds the nodes with this value. */
export const factSearch = (name: string, value: string): string =>
  `${name}=${/^[^\s"']+$/.test(value) ? value : JSON.stringify(value)}`;

const MAX_COLUMNS = 20;

/** Names with commas or spaces between them. */
export function columnsIn(text = ''): string[] {
  const names = [...new Set(text.match(new RegExp(String.raw`(?:${QUOTED}|[^\s,"])+`, 'g')))];
  if (names.length > MAX_COLUMNS) throw problem('limit-exceeded', `The columns exceed the limit of ${MAX_COLUMNS}`);
  return names;
}
