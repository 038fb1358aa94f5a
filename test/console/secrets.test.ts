import { expect, test } from 'vitest';
import { dotted, factSearch, factTestIn, pathIn } from '../../apps/console/src/data/search.ts';
import { redactContent } from '../../apps/console/src/data/secrets.ts';
import { isSecretName } from '../../packages/preview/src/secrets/names.ts';

test('a name is a secret by its words, not by its letters', () => {
  const secret = [
    'pass',
    'dbpass',
    'db_pass',
    'rootPassword',
    'proxy_password',
    'bypass_key',
    'private_key',
    'api-key',
  ];
  const plain = ['bypass', 'compass', 'proxy_pass', 'passenger', 'private_ip', 'secretary', 'tokenizer', 'keyboard'];
  expect([...secret, ...plain].filter(isSecretName)).toEqual(secret);
});

test('what follows the name of a secret is withheld, to the end of its line', () => {
  const lines = ['-password = old one', ' "api_key": "k",', '+port 80', 'mysql --password=x db', '<secret>x</secret>'];
  expect(redactContent(lines.join('\n')).split('\n')).toEqual([
    '-password = [redacted]',
    ' "api_key": [redacted]',
    '+port 80',
    'mysql --password=[redacted]',
    '<secret>[redacted]',
  ]);
  expect(redactContent('+-----BEGIN PRIVATE KEY-----\n+abc')).toBe('[redacted]');
});

test("a fact's link reads back as its path and value", () => {
  const pieces = ['a', '.', '"', "'", ' ', '=', '\\', ' and b = ', 'é', ',', '{', '~'];
  const texts = pieces.flatMap((first) => pieces.flatMap((second) => [first + second, `${first}x${second}`]));
  for (const text of ['', ...texts]) {
    const { name, value } = factTestIn(factSearch(dotted(['os', text]), text))!;
    expect([pathIn(name), value]).toEqual([['os', text], text]);
  }
});
