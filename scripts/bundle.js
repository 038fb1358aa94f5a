// Bundles the workspace into dist/, the only thing that is published.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import launcher from '../apps/cli/launcher.cjs';
import { licensesOf } from './licenses.js';
import { precompile } from './precompile.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const ENTRIES = {
  main: 'apps/cli/src/main.ts',
  index: 'apps/cli/src/library/index.ts',
  'report-worker': 'packages/site/src/reporting/report-worker.ts',
  'query-process': 'packages/store/src/query/query-process.ts',
  'inspect-process': 'apps/cli/src/server/inspect-process.ts',
  'diff-worker': 'packages/preview/src/diff/diff-worker.ts',
  'answer-worker': 'packages/site/src/asking/answer-worker.ts',
  'trial-worker': 'packages/spec/src/without-specs/trial-worker.ts',
  'spec-worker': 'packages/spec/src/rspec/spec-worker.ts',
};
/** The threads that start from a precompiled script, each with the command whose bytecode has most of its code. */
const PRECOMPILED_THREADS = { 'compile-worker': 'compile', 'store-worker': 'deploy' };
const ASSETS = {
  'lib/ruby': 'packages/ruby/ruby',
  'lib/spec-ruby': 'packages/spec/ruby',
  'lib/index.d.ts': 'apps/cli/src/library/api.d.ts',
};
const COMMON = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: ['@napi-rs/xattr', 'libsql', 'pg-native'],
  loader: { '.css': 'text' },
  logLevel: 'warning',
};

fs.rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...COMMON,
  entryPoints: ENTRIES,
  outdir: 'dist/lib',
  splitting: true,
  format: 'esm',
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  metafile: true,
});
for (const [name, source] of Object.entries(ASSETS)) fs.cpSync(source, `dist/${name}`, { recursive: true });
fs.writeFileSync('dist/cli.js', launcher.PREAMBLE + fs.readFileSync('apps/cli/launcher.cjs', 'utf8'), { mode: 0o755 });
for (const [name, command] of Object.entries(PRECOMPILED_THREADS)) {
  const start = `process.argv[2] = '${name}';\nrequire('../cli.js').runPrecompiled('${command}');\n`;
  fs.writeFileSync(`dist/lib/${name}.cjs`, start);
}
fs.writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
fs.writeFileSync('dist/lib/package.json', '{ "type": "module" }\n');
fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licensesOf(Object.keys(metafile.inputs)));
await precompile(COMMON);
