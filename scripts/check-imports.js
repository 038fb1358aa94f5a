// Checks that each package's source imports only what the architecture allows, and only by package name.
//   node scripts/check-imports.js [ROOT]
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url)));

const MAY_IMPORT = {
  values: [],
  catalog: ['values'],
  pki: ['values'],
  ruby: ['values'],
  language: ['values'],
  host: ['values'],
  compiler: ['values', 'language', 'host', 'catalog', 'pki', 'ruby'],
  agent: ['values', 'host', 'catalog', 'pki', 'ruby'],
  store: ['values', 'catalog', 'pki'],
  site: ['values', 'host', 'catalog', 'pki', 'compiler', 'store', 'query'],
  preview: ['values', 'host', 'catalog', 'compiler', 'store', 'site'],
  server: ['values', 'host', 'catalog', 'pki', 'compiler', 'store', 'site'],
  console: ['catalog', 'store'],
  cli: [
    'values',
    'host',
    'catalog',
    'pki',
    'ruby',
    'compiler',
    'agent',
    'store',
    'site',
    'preview',
    'server',
    'console',
  ],
};

const FILES = ['node:fs', '@bunraku/host/disk'];
/** What else a package does not know, each with whatever lies below it. */
const MUST_NOT_IMPORT = { language: FILES, compiler: FILES };

// Statements that start a line, and `import(…)` anywhere. Type-only imports count too.
const IMPORT = /(?:^(?:import|export)\s[^;'"`=()]*?\bfrom\s*|^import\s*|\bimport\(\s*)(['"`])(.+?)\1/gm;

function objection(folder, dependencies, file, specifier) {
  const full = isBuiltin(specifier) ? specifier.replace(/^(?:node:)?/, 'node:') : specifier;
  if (MUST_NOT_IMPORT[path.basename(folder)]?.some((name) => `${full}/`.startsWith(`${name}/`))) {
    return `may not be imported by ${folder}`;
  }
  if (isBuiltin(specifier)) return undefined;
  if (specifier.startsWith('.')) {
    const target = path.join(path.dirname(file), specifier);
    // The version that `--version` prints is that of the one published package.
    const allowed = target.startsWith(`${folder}/src/`) || (folder === 'apps/cli' && target === 'package.json');
    return allowed ? undefined : `is outside ${folder}/src`;
  }
  const [name] = specifier.match(/^(?:@[^/]+\/)?[^/]*/);
  const sibling = name.match(/^@bunraku\/(.*)/)?.[1];
  if (sibling && !MAY_IMPORT[path.basename(folder)]?.includes(sibling)) return `may not be imported by ${folder}`;
  return Object.hasOwn(dependencies, name) ? undefined : `is not among the dependencies of ${folder}`;
}

for (const folder of ['packages', 'apps'].flatMap((top) => fs.readdirSync(top).map((name) => `${top}/${name}`))) {
  const { dependencies = {} } = JSON.parse(fs.readFileSync(`${folder}/package.json`, 'utf8'));
  for (const name of fs.readdirSync(`${folder}/src`, { recursive: true, encoding: 'utf8' })) {
    if (!name.endsWith('.ts')) continue;
    const file = `${folder}/src/${name}`;
    const text = fs.readFileSync(file, 'utf8');
    for (const { 2: specifier, index } of text.matchAll(IMPORT)) {
      const problem = objection(folder, dependencies, file, specifier);
      if (!problem) continue;
      console.error(`${file}:${text.slice(0, index).split('\n').length}: '${specifier}' ${problem}`);
      process.exitCode = 1;
    }
  }
}
