import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli.ts';
import { describeNeeding } from '../support/needs.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { thirtyModules } from '../support/thirty-modules.ts';
import { treeOf } from '../support/tree.ts';
import { deployment } from './support.ts';

/** Without what each tool keeps for itself. */
const filesIn = (folder: string) =>
  Object.entries(treeOf(fs.realpathSync(folder))).filter(([name]) => !/(^|\/)\.git(\/|$)|^\.r10k-deploy/.test(name));

describeNeeding(['r10k'], 'beside r10k', () => {
  test('one r10k.yaml gives the same environments, files, modes and links', { timeout: 600_000 }, async () => {
    const site = await deployment();
    const control = thirtyModules(scratch(), site.forge, 2);
    control.commit({ Puppetfile: "mod 'acme/forge0', '1.0.0'\nmod 'acme/forge1'" }, 'fix/JIRA-1.é');
    const theirs = scratch();
    const config = {
      cachedir: `${theirs}/cache`,
      forge: { baseurl: site.forge.url },
      sources: { main: { remote: control.url, basedir: `${theirs}/environments` } },
    };
    writeFiles(site.root, { 'r10k.yaml': JSON.stringify(config) });
    const env = { PATH: process.env.PATH, HOME: theirs, LANG: 'C.UTF-8' };
    const r10k = ['r10k', 'deploy', 'environment', '--modules', '--config', `${site.root}/r10k.yaml`];
    expect(await run(r10k, { env })).toMatchObject({ status: 0 });
    const warning = expect.stringMatching(/^.*becomes the environment.*\n$/);
    expect(await site.command('deploy')).toMatchObject({ status: 0, stderr: warning });

    expect(site.names()).toEqual(fs.readdirSync(`${theirs}/environments`));
    for (const name of site.names()) {
      expect(filesIn(path.join(site.environments, name))).toEqual(filesIn(path.join(theirs, 'environments', name)));
    }
    expect(filesIn(`${site.environments}/production`).filter(([name]) => name.endsWith('/init.pp'))).toHaveLength(31);
  });
});
