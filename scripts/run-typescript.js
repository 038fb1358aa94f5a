// Runs a TypeScript file of this workspace, which Node 20 cannot do alone: node scripts/run-typescript.js FILE [ARGS]
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const [entry] = process.argv.splice(2, 1);
const cache = fileURLToPath(new URL('../node_modules/.cache/run-typescript', import.meta.url));
const outfile = path.join(cache, `${path.basename(entry, '.ts')}.mjs`);
await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['@napi-rs/xattr', 'libsql', 'pg-native'],
  loader: { '.css': 'text' },
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
});
// The compiler looks for its Ruby beside the bundle.
fs.cpSync(new URL('../packages/ruby/ruby', import.meta.url), path.join(cache, 'ruby'), { recursive: true });
await import(pathToFileURL(outfile).href);
