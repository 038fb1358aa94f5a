// Checks that each package's source imports only what the architecture allows, and only by package name,
// and that its folders depend on each other one way at run time.
//   node scripts/check-imports.js [ROOT]
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { importCircles } from './import-circles.js';

process.chdir(process.argv[2] ?? fileURLToPath(new URL('..', import.meta.url)));

const MAY_IMPORT = {
  values: [],
  catalog: ['values'],
  pki: ['values'],
  ruby: ['values'],
  language: ['values'],
  host: ['values'],
  proxy: ['values'],
  compiler: ['values', 'language', 'host', 'catalog', 'pki', 'ruby'],
  agent: ['values', 'host', 'proxy', 'catalog', 'pki', 'ruby'],
  query: ['values'],
  store: ['values', 'catalog', 'pki', 'query'],
  site: ['values', 'host', 'catalog', 'pki', 'ruby', 'compiler', 'store', 'query'],
  preview: ['values', 'host', 'catalog', 'compiler', 'store', 'site'],
  fleet: ['values', 'host', 'proxy', 'catalog', 'compiler', 'store', 'site', 'preview'],
  spec: ['values', 'host', 'catalog', 'ruby', 'compiler', 'agent', 'site', 'preview', 'fleet'],
  server: ['values', 'host', 'catalog', 'pki', 'compiler', 'store', 'site', 'fleet'],
  console: ['values', 'catalog', 'query', 'store', 'preview'],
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
    'fleet',
    'spec',
    'server',
    'console',
  ],
};

const FILES = ['node:fs', '@bunraku/host/disk'];
const HTTP = ['node:http', 'node:https', 'node:http2', 'express'];
const SQL = ['node:sqlite', 'libsql', 'pg', 'kysely'];
const TERMINALS = ['node:tty', 'node:readline'];

/** What else a package does not know, each with whatever lies below it. */
const MUST_NOT_IMPORT = {
  values: [...HTTP, ...SQL],
  language: [...FILES, ...HTTP, ...SQL],
  host: [...HTTP, ...SQL],
  proxy: [...FILES, 'express', ...SQL],
  catalog: [...FILES, ...HTTP, ...SQL, 'node:tls'],
  pki: [...HTTP, ...SQL],
  ruby: [...HTTP, ...SQL],
  compiler: [...FILES, ...HTTP, ...SQL],
  query: [...FILES, ...HTTP, ...SQL],
  store: HTTP,
  // It serves nothing, but a classifier may be a URL.
  site: ['express', ...SQL],
  preview: [...HTTP, ...SQL, ...TERMINALS],
  // It serves nothing, but it downloads from a Forge.
  fleet: ['express', ...SQL, ...TERMINALS],
  spec: [...HTTP, ...SQL, ...TERMINALS],
  agent: SQL,
  server: SQL,
  console: SQL,
};

/** These two open files, so what may not import `node:fs` may not take them from `values` either. */
const FILE_READERS = /\b(?:readSource|readBytes)\b/;

// Statements that start a line, and `import(…)` or `getBuiltinModule(…)` anywhere. Type-only imports count too.
const IMPORT =
  /(?:^(?:import|export)\s[^;'"`=()]*?\bfrom\s*|^import\s*|\b(?:import|getBuiltinModule)\(\s*)(['"`])(.+?)\1/gm;

function objection(folder, dependencies, { file, specifier, statement }) {
  const forbidden = MUST_NOT_IMPORT[path.basename(folder)] ?? [];
  if (specifier === '@bunraku/values' && forbidden.includes('node:fs') && FILE_READERS.test(statement)) {
    return `may not read files for ${folder}`;
  }
  const full = isBuiltin(specifier) ? specifier.replace(/^(?:node:)?/, 'node:') : specifier;
  if (forbidden.some((name) => `${full}/`.startsWith(`${name}/`))) {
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

function importsOf(file) {
  const text = fs.readFileSync(file, 'utf8');
  return Array.from(text.matchAll(IMPORT), ({ 0: statement, 2: specifier, index }) => {
    return { file, line: text.slice(0, index).split('\n').length, specifier, statement };
  });
}

const placeOf = ({ file, line, specifier }) => `${file}:${line}: '${specifier}'`;
const runs = ({ specifier, statement }) => specifier.startsWith('.') && !/^\w+ type\b/.test(statement);

function refuse(text) {
  console.error(text);
  process.exitCode = 1;
}

for (const folder of ['packages', 'apps'].flatMap((top) => fs.readdirSync(top).map((name) => `${top}/${name}`))) {
  const { dependencies = {} } = JSON.parse(fs.readFileSync(`${folder}/package.json`, 'utf8'));
  const names = fs.readdirSync(`${folder}/src`, { recursive: true, encoding: 'utf8' });
  const imports = names.filter((name) => name.endsWith('.ts')).flatMap((name) => importsOf(`${folder}/src/${name}`));
  for (const found of imports) {
    const problem = objection(folder, dependencies, found);
    if (problem) refuse(`${placeOf(found)} ${problem}`);
  }
  for (const name of Object.keys(dependencies)) {
    if (imports.some(({ specifier }) => `${specifier}/`.startsWith(`${name}/`))) continue;
    refuse(`${folder}/package.json: '${name}' is a dependency that nothing imports`);
  }
  for (const circle of importCircles(imports.filter(runs))) {
    refuse([`Folders of ${folder} import each other in a circle:`, ...circle.map(placeOf)].join('\n  '));
  }
}
