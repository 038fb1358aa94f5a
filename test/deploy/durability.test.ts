import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, run } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { classSaying, deployment, says } from './support.ts';

describeNeeding(['strace'], 'a power cut', () => {
  test('finds no version, module or repository under its name before its files are on the disk', async () => {
    const site = await deployment();
    const module = site.repository('m');
    module.commit(classSaying('m', 'git'));
    site.forge.release('acme-f', '1.0.0', classSaying('f', 'Forge'));
    site.control.commit({ ...says('site'), Puppetfile: `mod 'm', git: '${module.url}'\nmod 'acme/f', '1.0.0'` });
    const trace = `${site.root}/trace`;
    const strace = ['strace', '-fqy', '-s', '999', '-e', 'trace=write,syncfs,rename,renameat,renameat2', '-o', trace];
    const deploy = [...CLI, 'deploy', '--source', site.control.url, ...site.flags];
    expect(await run([...strace, ...deploy])).toMatchObject({ status: 0 });

    let unsynced = [];
    const written = new Set();
    const published = [];
    for (const line of fs.readFileSync(trace, 'utf8').split('\n')) {
      const [, call = '', file] = /^\d+ +(\w+)\((?:\d+<([^>]*)>)?/.exec(line) ?? [];
      const [from, to] = [...line.matchAll(/"([^"]*)"/g)].map(([, name]) => name);
      const draft = /^.*?\/\.draft-[^/]+(?=\/)/.exec(file)?.[0];
      if (call === 'syncfs') unsynced = [];
      else if (call === 'write' && draft) unsynced.push(draft);
      else if (call.startsWith('rename') && written.has(from)) published.push([to, unsynced.includes(from)]);
      if (draft) written.add(draft);
    }
    // Two repositories, two modules and the version.
    expect(published).toHaveLength(5);
    expect(published.filter(([, isAtRisk]) => isAtRisk)).toEqual([]);
  });
});

test('a flush that fails once costs one environment, and not the others', async () => {
  const site = await deployment();
  site.forge.release('acme-f', '1.0.0', classSaying('f', 'Forge'));
  for (const branch of ['first', 'second']) site.control.commit({ Puppetfile: "mod 'acme/f', '1.0.0'" }, branch);
  const tools = scratch({
    sync: '#!/bin/sh\ncase $3 in */modules) mkdir "$0.failed" 2>/dev/null && exit 1;; esac\nexec /bin/sync "$@"\n',
  });
  fs.chmodSync(`${tools}/sync`, 0o755);
  const env = { ...process.env, PATH: `${tools}:${process.env.PATH}` };
  const result = await run([...CLI, 'deploy', '--source', site.control.url, ...site.flags], { env });
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('Could not deploy first') });
  expect(site.names()).toEqual(['second']);
});
