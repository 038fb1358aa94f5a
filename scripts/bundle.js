// Bundles the workspace into dist/, the only thing that is published.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const ENTRIES = {
  cli: 'apps/cli/src/main.ts',
  'compile-worker': 'packages/server/src/pool/compile-worker.ts',
  'diff-worker': 'apps/cli/src/diff/diff-worker.ts',
  'export-worker': 'packages/store/src/exports/export-worker.ts',
};
const ASSETS = { ruby: 'packages/ruby/ruby' };

fs.rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, file]) => fs.existsSync(file))),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['libsql', 'pg-native'],
  loader: { '.css': 'text' },
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
});
for (const [name, folder] of Object.entries(ASSETS)) {
  if (fs.existsSync(folder)) fs.cpSync(folder, `dist/${name}`, { recursive: true });
}
