import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles, type Files } from '../support/scratch.ts';
import { site, startServer } from '../support/server.ts';

async function fileServer(files: Files, links: Record<string, string> = {}) {
  const root = site(files);
  const production = path.join(root, 'conf/code/environments/production');
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(production, name));
  const server = await startServer(root);
  const get = (route: string, query = '') =>
    server.call('GET', `/puppet/v3/${route}?environment=production&${query}`, { as: server.administrator });
  const list = async (source: string, query = '') =>
    (await get(`file_metadatas/${source}`, `recurse=true&${query}`)).json.map((entry) => entry.relative_path);
  return { ...server, get, list };
}

test('files are served with their names, bytes and checksums intact', async () => {
  const bytes = Buffer.from([0, 255, 13, 10]);
  const server = await fileServer({ 'modules/m/files/b c+é%.bin': bytes });
  const source = `modules/m/${encodeURIComponent('b c')}+${encodeURIComponent('é%')}.bin`;
  expect((await server.get(`file_content/${source}`)).bytes).toEqual(bytes);
  expect((await server.get(`file_metadata/${source}`, 'checksum_type=md5')).json).toMatchObject({
    type: 'file',
    mode: 0o644,
    checksum: { type: 'md5', value: `{md5}${hash('md5', bytes)}` },
  });
  server.deploy({ 'modules/m/files/b c+é%.bin': 'next' });
  const changed = await server.get(`file_metadata/${source}`, 'checksum_type=md5');
  expect(changed.json.checksum.value).toBe(`{md5}${hash('md5', 'next')}`);

  expect((await server.get('file_metadata/modules/m/none')).json).toEqual({
    message: 'Not Found: Could not find file_metadata modules/m/none',
    issue_kind: 'RESOURCE_NOT_FOUND',
  });
  expect((await server.get('file_metadatas/plugins', 'environment=nowhere')).json).toEqual({
    message: "Not Found: Could not find environment 'nowhere'",
    issue_kind: 'RUNTIME_ERROR',
  });
});

test('a listing honours ignore, recurselimit, max_files and links', async () => {
  const files = { 'modules/m/files/t/a': 'a', 'modules/m/files/t/a.bak': '', 'modules/m/files/t/sub/deep': '' };
  const server = await fileServer(files, { 'modules/m/files/t/link': 'a', 'modules/m/files/t/sub/loop': '..' });
  expect(await server.list('modules/m/t', 'ignore=*.bak&ignore=l[n-p]?p')).toEqual([
    '.',
    'a',
    'link',
    'sub',
    'sub/deep',
  ]);
  expect(await server.list('modules/m/t', 'recurselimit=1')).toEqual(['.', 'a', 'a.bak', 'link', 'sub']);
  expect(await server.list('modules/m/t/sub', 'links=follow&ignore=a*')).toEqual([
    '.',
    'deep',
    'loop',
    'loop/link',
    'loop/sub',
  ]);
  expect((await server.get('file_metadatas/modules/m/t', 'recurse=true&max_files=2')).json.message).toContain(
    'max_files',
  );
  const link = async (links: string) => (await server.get('file_metadata/modules/m/t/link', `links=${links}`)).json;
  expect(await link('manage')).toMatchObject({ type: 'link', destination: 'a' });
  expect(await link('follow')).toMatchObject({ type: 'file', checksum: { value: `{sha256}${hash('sha256', 'a')}` } });
});

test("no path or link leads out of a module's files", async () => {
  const server = await fileServer(
    { 'modules/m/files/a': '', 'modules/m/files-private/key': 'secret', 'data/key': 'secret' },
    { 'modules/m/files/out': '../../../data/key', 'modules/m/files/dir': '../files-private' },
  );
  const refusals = {
    'modules/m/../files-private/key': 400,
    'modules/m/%2e%2e/files-private/key': 400,
    'modules/m/..%2ffiles-private%2fkey': 400,
    'modules/../data/key': 400,
    'plugins/../files-private/key': 400,
    'modules/m/a%00': 400,
    'modules/m/%zz': 400,
    [`modules/m/${server.root}/conf/code/environments/production/data/key`]: 404,
    'modules/m/out': 403,
    'modules/m/dir/key': 403,
  };
  for (const [source, status] of Object.entries(refusals)) {
    for (const route of ['file_content', 'file_metadata', 'file_metadatas']) {
      expect((await server.get(`${route}/${source}`, 'links=follow')).status, `${route}/${source}`).toBe(status);
    }
  }
  const managed = await server.get('file_metadatas/modules/m', 'recurse=true&links=manage');
  expect(managed.json.map((entry) => entry.relative_path)).toEqual(['.', 'a', 'dir', 'out']);
  expect(managed.text).not.toContain(hash('sha256', 'secret'));
});

test("the plugin mounts merge every module's folder, and exist when they are empty", async () => {
  const server = await fileServer({
    'environment.conf': 'modulepath = site:modules',
    'site/z/lib/facter/same.rb': 'first',
    'modules/a/lib/facter/same.rb': 'second',
    'modules/a/lib/puppet/own.rb': '',
    'modules/z/lib/hidden.rb': '',
  });
  expect(await server.list('plugins')).toEqual(['.', 'facter', 'facter/same.rb', 'puppet', 'puppet/own.rb']);
  expect((await server.get('file_content/plugins/facter/same.rb')).text).toBe('first');
  expect(await server.list('pluginfacts')).toEqual(['.']);
});

test('vendored modules are not sent to agents', async () => {
  const root = site({ 'modules/own/lib/own.rb': '', '../../vendor/bundled/lib/bundled.rb': '' });
  const server = await startServer(root, ['--vendormoduledir', `${root}/conf/code/vendor`]);
  const listing = '/puppet/v3/file_metadatas/plugins?environment=production&recurse=true';
  const { json } = await server.call('GET', listing, { as: server.administrator });
  expect(json.map(({ relative_path }) => relative_path)).toEqual(['.', 'own.rb']);
});

test('fileserver.conf adds mounts, and a rule that cannot be kept stops the server', async () => {
  const root = site();
  writeFiles(root, {
    'conf/fileserver.conf': `\ufeff[own]\r\n  path ${root}/per node/%H\r\n`,
    'per node/localhost/a': 'mine',
  });
  const server = await startServer(root);
  const response = await server.call('GET', '/puppet/v3/file_content/own/a?environment=production', {
    as: server.administrator,
  });
  expect(response.text).toBe('mine');

  writeFiles(root, { 'conf/fileserver.conf': '[own]\npath /srv\nallow db.example.com\n' });
  await expect(startServer(root)).rejects.toThrow('fileserver.conf:3:1');
});

test('the bucket keeps content under its true checksum only', async () => {
  const server = await startServer(site());
  const call = (method: string, body?: string) =>
    server.call(
      method,
      `/puppet/v3/file_bucket_file/sha256/${hash('sha256', 'old')}//etc/motd?environment=production`,
      {
        as: server.administrator,
        body,
      },
    );
  expect((await call('PUT', 'forged')).status).toBe(400);
  expect((await call('HEAD')).status).toBe(404);
  expect((await call('PUT', 'old')).status).toBe(200);
  expect((await call('GET')).text).toBe('old');
});
