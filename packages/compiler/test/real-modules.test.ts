// Oddities of Puppet that published modules and control repositories turned out to rely on.
import { expect, test } from 'vitest';
import { compile } from './support/check.ts';

test('a number that create_resources is given as a title stays a number, and is no tag', () => {
  const { resource, parameters } = compile(`
    define listen { notify { 'seen': message => [$title, $name] } }
    create_resources('listen', { 80 => {} })
  `);
  expect(parameters('Notify[seen]').message).toEqual([80, 80]);
  expect(parameters('Listen[80]')).toEqual({ name: '80' });
  expect(resource('Listen[80]').tags).not.toContain('80');
});
