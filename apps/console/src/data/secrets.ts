/** What the console withholds. Sites keep secrets in plain strings too, so hiding Sensitive values is not enough. */
import { isSecretName } from '@bunraku/preview/secret-names';
import { isFields, type Fields } from '@bunraku/store/light';

export const REDACTED = '[redacted]';

const MAX_DEPTH = 32;

/** A catalog may hold a secret in any parameter, so only these have their values shown. */
const HARMLESS_PARAMETERS: ReadonlySet<string> = new Set(
  [
    'before require notify subscribe stage tag alias noop schedule loglevel',
    'ensure name path target owner group mode recurse purge force replace backup links show_diff',
    'enable provider hasstatus hasrestart refreshonly creates cwd timeout user',
    'uid gid groups home shell managehome system order ip host_aliases minute hour weekday month monthday',
  ].flatMap((line) => line.split(' ')),
);

export const isHarmless = (parameter: string): boolean => HARMLESS_PARAMETERS.has(parameter);

const withoutUrlPasswords = (text: string): string =>
  text.replaceAll(/(:\/\/[^\s/:@]{0,256}:)[^\s/]{1,256}@/g, `$1${REDACTED}@`);

/** A value without its Sensitive parts, whatever has a secret's name, private keys, and passwords in URLs. */
export function redact(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return value.includes('PRIVATE KEY-----') ? REDACTED : withoutUrlPasswords(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth === MAX_DEPTH) return '[nested too deeply]';
  if (!isFields(value)) return (value as unknown[]).map((item) => redact(item, depth + 1));
  // A Deferred value's arguments, or the pairs of a hash with odd keys, have no names to judge by.
  if (typeof value.__ptype === 'string') return value.__ptype === 'Sensitive' ? REDACTED : `[${value.__ptype}]`;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([name, item]) => [
      name,
      typeof item !== 'boolean' && isSecretName(name) ? REDACTED : redact(item, depth + 1),
    ]),
  );
}

/** A resource's parameters: the harmless ones with their values, and the rest by name. */
export function splitParameters(
  parameters: Fields,
  sensitive: readonly unknown[],
): { shown: Fields; hidden: string[] } {
  const isShown = (name: string): boolean => isHarmless(name) && !sensitive.includes(name);
  const shown = Object.entries(parameters).filter(([name]) => isShown(name));
  return {
    shown: Object.fromEntries(shown.map(([name, value]) => [name, redact(value)])),
    hidden: Object.keys(parameters).filter((name) => !isShown(name)),
  };
}

/** With `show_diff`, an agent logs the content of the files that it changes. */
export function redactMessage(message: string): string {
  const diff = message.search(/^(?:--- .*\n\+\+\+ |@@ -\d)/m);
  return withoutUrlPasswords(
    diff < 0 ? message : `${message.slice(0, diff)}[the difference opens with its change]`.trim(),
  );
}

/**
 * For a file's lines or a command, in which a compile found no secret. One may still have been written by hand, or be
 * no longer in the code, so whatever follows a secret's name on its line goes too.
 */
export function redactContent(text: string): string {
  if (/PRIVATE KEY|^.?[A-Za-z\d+/]{64}$/m.test(text)) return REDACTED;
  const lines = withoutUrlPasswords(text).split('\n');
  return lines
    .map((line) => {
      const names = [...line.matchAll(/(?<![\w./-])([\w.-]+)["']?(?:\s*(?:=>|[=:>])\s*|\s+)(?=\S)/g)];
      const secret = names.find(([, name]) => isSecretName(name!));
      return secret ? line.slice(0, secret.index + secret[0].length) + REDACTED : line;
    })
    .join('\n');
}
