import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, PROJECT, run, stateFlags } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { DOCS, readPage, shellBlocks } from './pages.ts';

const PAGES = ['README.md', 'examples/README.md', ...DOCS];

const prose = (page: string) => readPage(page).replaceAll(/^```[^]*?^```$/gm, '');

const anchorsOf = (page: string) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const links = prose(page)
    .replaceAll(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  const broken = [...links].filter(([, file, anchor]) => {
    const target = file ? path.join(path.dirname(page), file) : page;
    return !fs.existsSync(path.join(PROJECT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test('the README links to every page', () => {
  expect(DOCS.filter((page) => !readPage('README.md').includes(`](${page})`))).toEqual([]);
});

test.each(PAGES)('the commands and flags in %s exist', async (page) => {
  const lines = shellBlocks(page)
    .join('')
    .replaceAll('\\\n', '')
    // After `--` our `--help` would go to another program, and the command would really run.
    .replaceAll(/ -- .*/g, '')
    .replaceAll(/"\$\([^)]*\)[^"]*"|'[^'\n]*'|"[^"\n]*"/g, 'TEXT')
    .match(/(?<=^\s*(?:\$ |sudo )?)bunraku [a-z][^|&;<>#\n]*/gm);
  // Flags are checked before help is printed, and nothing is run.
  const script = (lines ?? []).map((line) => `${line.replace('bunraku', '"$@"')} --help >/dev/null`).join('\n');
  expect(await run(['bash', '-ec', script, 'bash', ...CLI])).toMatchObject({ status: 0, stderr: '' });
});

/** Runs the page's block that holds `words`, with the state of each command kept in a throw-away folder. */
function follow(page: string, words: string, cwd: string, before = '') {
  const block = shellBlocks(page).find((each) => each.includes(words));
  const state = stateFlags(scratch()).join(' ');
  const command = `bunraku() { "${CLI[0]}" "${CLI[1]}" "$@" ${state}; echo "exit $?, and hello is $(cat hello 2>/dev/null)."; }`;
  return run(['bash', '-c', [command, before, block].join('\n')], { cwd });
}

test("the README's first change is made and undone", async () => {
  const { stdout } = await follow('README.md', 'bunraku rollback', scratch());
  expect(stdout.match(/^exit .*/gm)).toEqual(['exit 0, and hello is hello.', 'exit 0, and hello is .']);
});

test("the README's commands for a control repository need no flags", async () => {
  const repository = scratch({ 'manifests/site.pp': "file { '/etc/motd': mode => '0644' }" });
  const edit = `git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first
    sed -i s/0644/0600/ manifests/site.pp`;
  const { stdout } = await follow('README.md', '--from HEAD', repository, edit);
  expect(stdout).toMatch(/"mode":"0600"[^]*exit 0[^]*0644[^]*0600[^]*exit 2[^]*site\.pp:1[^]*exit 0/);
});

test('the story of an export that its own node applies prints what the manual shows', async () => {
  const { stdout } = await follow('docs/start/preview.md', '--realize_own_exports', scratch());
  const [printed] = stdout.split(/^exit 0/m);
  expect(printed).toMatch(/client.pp:2\n.*init.pp:2\n/);
  expect(readPage('docs/start/preview.md')).toContain(`\`\`\`text\n${printed}\`\`\``);
});
