// Builds the script that apps/cli/launcher.cjs starts `apply` and `compile` from, and its bytecode.
import { isAscii } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { build } from 'esbuild';
import launcher from '../apps/cli/launcher.cjs';

const otherCommandsLeftOut = {
  name: 'other-commands-left-out',
  setup({ onLoad }) {
    onLoad({ filter: /apps\/cli\/src\/commands\/[^/]+\.ts$/ }, ({ path: file }) =>
      ['index', ...launcher.PRECOMPILED_COMMANDS].includes(path.basename(file, '.ts')) ? undefined : { contents: '' },
    );
  },
};

// Otherwise each file that imports one of Node's modules makes its own copy of all its exports.
const sharedBuiltins = {
  name: 'shared-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/, namespace: 'file' }, ({ path: name, kind }) =>
      kind === 'import-statement' ? { path: name, namespace: 'builtin' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'builtin' }, async ({ path: name }) => ({
      contents: `export { ${Object.keys(await import(name)).join()} } from '${name}'`,
    }));
  },
};

const manifest = (folder) => `
  file { '${folder}/made': ensure => directory }
  -> file { '${folder}/made/file': content => inline_epp('<%= $facts[kernel] %>'), mode => '0644' }
  ~> notify { 'done': }`;

/** V8 compiles a function when it is first called, so the bytecode is taken after each command has done some work. */
export function rehearse(node = process.execPath) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-build-'));
  const apply = ['apply', '-e', manifest(folder), '--confdir', folder, '--modulepath', folder];
  for (const words of [['compile', 'node.example.com', '--confdir', 'examples'], apply, apply]) {
    // Whatever a rehearsal fails to reach is compiled when it is needed.
    spawnSync(node, ['scripts/rehearse.cjs', ...words, '--vardir', folder], { env: {}, timeout: 120_000 });
  }
  fs.rmSync(folder, { recursive: true });
}

export async function precompile(options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['apps/cli/src/main.ts'],
    format: 'cjs',
    write: false,
    minifyWhitespace: true,
    legalComments: 'none',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url' },
    plugins: [otherCommandsLeftOut, sharedBuiltins],
  });
  // One character beyond ASCII doubles the memory that V8 needs for the script. esbuild escapes all but those in patterns.
  const [wide] = /.{0,40}[^\0-\x7f]/.exec(isAscii(outputFiles[0].contents) ? '' : outputFiles[0].text) ?? [];
  if (wide) throw new Error(`Write the last character here as an escape: ${wide}`);
  fs.writeFileSync('dist/lib/precompiled.cjs', `(function (require, __url) {'use strict';${outputFiles[0].text}})`);
  rehearse();
}
