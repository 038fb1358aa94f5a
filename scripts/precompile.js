// Builds the scripts that apps/cli/launcher.cjs starts some commands from, and their bytecode.
import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import launcher from '../apps/cli/launcher.cjs';
import { rehearse } from './rehearsals.js';

/** These export only functions, and bring in a library that most runs do without. */
const LOADED_AT_FIRST_CALL = /packages\/(language\/src\/parse|values\/src\/yaml\/read)\.ts$/;

const onlyCommands = (names) => ({
  name: 'other-commands-left-out',
  setup({ onLoad }) {
    onLoad({ filter: /apps\/cli\/src\/commands\/[^/]+\.ts$/ }, ({ path: file }) =>
      ['index', ...names].includes(path.basename(file, '.ts')) ? undefined : { contents: '' },
    );
  },
});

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

const loadedAtFirstCall = {
  name: 'loaded-at-first-call',
  setup({ onLoad }) {
    onLoad({ filter: LOADED_AT_FIRST_CALL }, async ({ path: file, suffix }) => {
      if (suffix) return undefined;
      const { metafile } = await build({ entryPoints: [file], format: 'esm', write: false, metafile: true });
      const real = JSON.stringify(`${file}?real`);
      const forward = (name) => `export const ${name} = (...args) => require(${real}).${name}(...args);`;
      return { contents: Object.values(metafile.outputs)[0].exports.map(forward).join('') };
    });
  },
};

/** Notes in `entries` the file of each library. */
const librariesLeftOut = (entries) => ({
  name: 'libraries-left-out',
  setup({ onResolve, resolve }) {
    onResolve({ filter: new RegExp(`^(${launcher.LIBRARIES.join('|')})$`) }, async (wanted) => {
      if (wanted.pluginData) return undefined;
      const { path: name, kind, resolveDir } = wanted;
      entries.set(name, (await resolve(name, { kind, resolveDir, pluginData: true })).path);
      return { path: name, external: true };
    });
  },
});

async function writeScript(name, entry, options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [entry],
    format: 'cjs',
    write: false,
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: 'none',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__url' },
  });
  // One character beyond ASCII doubles the memory that V8 needs for the script. esbuild escapes all but those in patterns.
  const [wide] = /.{0,40}[^\0-\x7f]/.exec(isAscii(outputFiles[0].contents) ? '' : outputFiles[0].text) ?? [];
  if (wide) throw new Error(`Write the last character here as an escape: ${wide}`);
  // esbuild puts each module in an object under its file's name, for which V8 would make as many shapes.
  const text = outputFiles[0].text.replaceAll(/(?<==__(?:esm|commonJS)\(\{)"[^"]+"(?=\()/g, 'load');
  fs.mkdirSync(path.dirname(scriptOf(name)), { recursive: true });
  fs.writeFileSync(
    scriptOf(name),
    `(function (require, module, __url) {'use strict';var { exports } = module;${text}})`,
  );
}

const scriptOf = (name) => `dist/lib/precompiled/${path.basename(launcher.scriptOf(name))}`;

export async function precompile(options) {
  const libraries = new Map();
  const withOnly = (commands) => ({
    ...options,
    plugins: [onlyCommands(commands), sharedBuiltins, loadedAtFirstCall, librariesLeftOut(libraries)],
  });
  const sharing = launcher.PRECOMPILED_COMMANDS.filter((name) => !launcher.COMMANDS_APART.includes(name));
  await writeScript('commands', 'apps/cli/src/precompiled/commands.ts', withOnly(sharing));
  await writeScript('deploy', 'apps/cli/src/precompiled/deploy.ts', withOnly(['deploy']));
  await writeScript('server', 'apps/cli/src/main.ts', withOnly(['server']));
  await Promise.all(Array.from(libraries, ([name, entry]) => writeScript(name, entry, options)));
  rehearse();
}
