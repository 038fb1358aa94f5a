import fs from 'node:fs';
import type { Value } from '@bunraku/values';
import { expect, test } from 'vitest';
import { PROJECT, run } from '../../../test/support/cli.ts';
import { nativeSchema, referenceTo, type CatalogResource } from '../src/index.ts';

const resource = (type: string, title: string, parameters: Record<string, Value> = {}): CatalogResource => ({
  type,
  title,
  tags: [],
  exported: false,
  kind: 'compilable_type',
  parameters: new Map(Object.entries(parameters)),
  sensitiveParameters: [],
});

const OTHERS = [
  ...['/', '/a', '/a/b c', '/bin/run', '/bin/check'].map((path) => resource('file', path)),
  resource('user', 'web'),
  resource('user', '0'),
  resource('group', 'web'),
  resource('group', 'numbered', { gid: '70' }),
];
const ofType = (type: string) => OTHERS.filter((other) => other.type === type);
const find = (type: string, name: string) => ofType(type).find(({ title }) => title === name);

test.each([
  [resource('file', '/a/x/y/', { owner: 'web', group: 'web' }), 'file[/a] user[web] group[web]'],
  [resource('file', 'link', { path: '/l', ensure: '/bin/run', owner: '0' }), 'file[/] file[/bin/run]'],
  [resource('file', '/'), ''],
  [
    resource('exec', '/bin/run now', { unless: [['/bin/check', 'x']], user: 'web' }),
    'file[/bin/run] file[/bin/check] user[web]',
  ],
  [resource('exec', 'x', { command: '"/a/b c" /bin/run', cwd: '/a' }), 'file[/a] file[/a/b c]'],
  [resource('user', 'u', { gid: 70, groups: ['web', 'unmanaged'] }), 'group[numbered] group[web]'],
  [resource('package', 'p', { source: '/a' }), 'file[/a]'],
  [resource('ini_setting', 'i', { path: '/a/x.ini' }), 'file[/a]'],
  [resource('cron', 'c', { user: 'web' }), 'user[web]'],
])('what resource %# follows without saying so', (subject, expected) => {
  const found = nativeSchema(subject.type)!.autorequire!(subject, { find, ofType });
  expect(found.flatMap((it) => (it ? referenceTo(it) : [])).join(' ')).toBe(expected);
});

test.each([
  ['file', '/a/b//', { path: '/a/b' }],
  ['file', '//', { path: '/' }],
  ['sshkey', 'git@sk-ssh-ed25519@openssh.com', { name: 'git', type: 'sk-ssh-ed25519@openssh.com' }],
  ['sshkey', 'git', { name: 'git' }],
  ['package', 'vim', { name: 'vim' }],
])('the %s title %s', (type, title, expected) => {
  expect(Object.fromEntries(nativeSchema(type)!.parseTitle(title)!)).toEqual(expected);
});

test('docs/reference/types.md is what scripts/types-page.ts prints', async () => {
  const { stdout } = await run([process.execPath, 'scripts/run-typescript.js', 'scripts/types-page.ts'], {
    cwd: PROJECT,
  });
  expect(fs.readFileSync(`${PROJECT}/docs/reference/types.md`, 'utf8')).toBe(stdout);
});
