/** The entries of a rule's `allow` and `deny`. */
import { alternativeNamesOf, decodeText, extensionOid, extensionsOf, type OidNames } from '@bunraku/pki';
import { Hash, isArray, problem, Regexp, stringify, type Value } from '@bunraku/values';
import { isIP } from 'node:net';
import type { Caller } from '../http/caller.ts';
import { javaPattern } from './java-pattern.ts';

/** `groups` is the match of the rule's path. */
export type ClientTest = (caller: Caller, groups: readonly (string | undefined)[]) => boolean;

export interface ClientContext {
  readonly side: 'allow' | 'deny';
  /** How many groups the rule's path has. */
  readonly groups: number;
  readonly oidNames: OidNames;
}

/** The entry `*`, which names nobody in particular. */
export const EVERY_CLIENT: ClientTest = () => true;

const BACK_REFERENCE = /\$(\d+)/g;
const ALTERNATIVE_NAMES = ['subject-alt-name', '2.5.29.17'];

export const refusal = (reason: string): Error => problem('bad-auth-conf', reason);

export const itemsOf = (value: Value | undefined): readonly Value[] =>
  value === undefined ? [] : isArray(value) ? value : [value];

export function textsOf(value: Value | undefined, what: string): string[] {
  const items = itemsOf(value);
  if (items.every((item) => typeof item === 'string')) return [...items];
  throw refusal(`${what} must be text or a list of texts; write numbers, true and false in quotes`);
}

const isPattern = (entry: string): boolean => /^\/.*\/$/s.test(entry);

const alternatives = ({ certificate }: Caller, kind: 'dns-name' | 'ip'): string[] =>
  alternativeNamesOf(certificate).filter((name) => (isIP(name) !== 0) === (kind === 'ip'));

/** Puppet Server takes a name for every name below it too. That is kept where it refuses, and not where it admits. */
function covers(entry: string, name: string, side: ClientContext['side']): boolean {
  const domain = entry.replace(/^\*\./, '');
  const isBelow = name.endsWith(`.${domain}`);
  if (side === 'deny') return isBelow || name === domain;
  return domain === entry ? name === entry : isBelow;
}

/** By the certname alone, to the letter: `$1` must not let one node speak for another. */
function byBackReference(entry: string, { side, groups: count }: ClientContext): ClientTest {
  for (const [reference, number] of entry.matchAll(BACK_REFERENCE)) {
    if (Number(number) < 1 || Number(number) > count) throw refusal(`${reference} is not a group of the path`);
  }
  if (isPattern(entry)) javaPattern(entry.slice(1, -1).replaceAll(BACK_REFERENCE, 'x'));
  return ({ name }, groups) => {
    const fill = (quote: (text: string) => string): string =>
      entry.replaceAll(BACK_REFERENCE, (_, number: string) => quote(groups[Number(number)] ?? ''));
    if (isPattern(entry)) return Regexp.of(fill((text) => Regexp.escape(text)).slice(1, -1)).test(name);
    const filled = fill((text) => text);
    return side === 'deny' || entry.startsWith('*.') ? covers(filled, name, side) : filled === name;
  };
}

function byName(entry: string, context: ClientContext): ClientTest {
  if (entry === '*') return EVERY_CLIENT;
  if (/\$\d/.test(entry)) return byBackReference(entry, context);
  const pattern = isPattern(entry) ? javaPattern(entry.slice(1, -1)) : undefined;
  if (!pattern && !/^(\*\.)?\w[-.@\w]*$/.test(entry)) {
    throw refusal(`'${entry}' is not a name, *.domain, /pattern/ or back-reference`);
  }
  const test = (name: string): boolean =>
    pattern?.test(name) ?? covers(entry.toLowerCase(), name.toLowerCase(), context.side);
  return (caller) => test(caller.name) || alternatives(caller, 'dns-name').some(test);
}

function byAlternativeName(wanted: Value): ClientTest {
  if (!(wanted instanceof Hash)) throw refusal('subject-alt-name must hold dns-name or ip');
  const tests = Array.from(wanted, ([kind, value]): ClientTest => {
    if (kind !== 'dns-name' && kind !== 'ip') throw refusal(`${stringify(kind)} in subject-alt-name is not supported`);
    const names = textsOf(value, kind);
    return (caller) => alternatives(caller, kind).some((name) => names.includes(name));
  });
  return (caller) => tests.some((test) => test(caller, []));
}

function byExtension(name: string, wanted: Value, { oidNames }: ClientContext): ClientTest {
  if (ALTERNATIVE_NAMES.includes(name)) return byAlternativeName(wanted);
  const oid = extensionOid(name, oidNames);
  if (oid === undefined) throw refusal(`the extension ${name} is neither Puppet's nor in trusted_oid_mapping_file`);
  const texts = textsOf(wanted, name);
  return ({ certificate }) =>
    extensionsOf(certificate).some((each) => each.oid === oid && texts.includes(decodeText(each.value)));
}

export function clientTest(entry: Value, context: ClientContext): ClientTest {
  if (typeof entry === 'string') return byName(entry, context);
  const [only] = entry instanceof Hash && entry.size === 1 ? entry : [];
  const [key, value] = only ?? [];
  if (key === 'certname' && typeof value === 'string') return byName(value, context);
  if (key === 'rbac') throw refusal("Puppet Enterprise's rbac is not supported");
  if (key !== 'extensions' || !(value instanceof Hash)) {
    throw refusal(`each entry of ${context.side} must be a name, { certname: NAME } or { extensions: { … } }`);
  }
  const tests = Array.from(value, ([name, wanted]) => byExtension(stringify(name), wanted, context));
  return tests.length === 0 ? EVERY_CLIENT : (caller) => tests.every((test) => test(caller, []));
}
