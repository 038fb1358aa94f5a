// Compiles nodes with the installed Puppet and with dist/cli.js, and lists the catalogs that differ.
//
//   node scripts/compare/compare-catalogs.js --work DIR --facts FILE --classes-in MODULES -- PUPPET-FLAGS...
//   node scripts/compare/compare-catalogs.js --work DIR --facts FILE --nodes a,b -- PUPPET-FLAGS...
//
// The first form includes each class under MODULES on its own. Puppet's results stay in DIR for the next run.
// Run it under scripts/reference/isolate: compiling runs the modules' code.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { catalogDifference } from './catalog-difference.js';

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));
const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  options: { work: text, facts: text, nodes: text, 'classes-in': text },
  allowPositionals: true,
});
if (!options.work || !options.facts || !(options.nodes || options['classes-in'])) {
  throw new Error('Give --work, --facts, and --nodes or --classes-in');
}
const inWork = (name) => path.resolve(options.work, name);
const flags = [...positionals, '--confdir', inWork('conf'), '--vardir', inWork('var')];

function classesIn(folder) {
  const manifests = fs.readdirSync(folder, { recursive: true }).filter((file) => /^\w+\/manifests\/.*\.pp$/.test(file));
  const declarations = manifests.flatMap((file) => [
    ...fs
      .readFileSync(path.join(folder, file), 'utf8')
      .matchAll(/^\s*class\s+([a-z][\w:]*)(?=\s*(?:[({]|inherits|$))/gm),
  ]);
  return [...new Set(declarations.map(([, name]) => name))].sort();
}

function difference({ name, node, facts, classes = [] }) {
  fs.writeFileSync(inWork('enc.json'), JSON.stringify({ classes }));
  const args = ['compile', node, '--facts', facts, '--enc', inWork('enc.json'), '--render-as', 'json', ...flags];
  const ours = spawnSync(process.execPath, [beside('../../dist/cli.js'), ...args], {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (ours.status !== 0) return `fails\n${ours.stderr.slice(ours.stderr.indexOf('Error'))}`;
  return catalogDifference(fs.readFileSync(inWork(`puppet/${name}.json`), 'utf8'), ours.stdout);
}

const { facts } = options;
const jobs = options.nodes
  ? options.nodes.split(',').map((node) => ({ name: node, node, facts }))
  : classesIn(options['classes-in']).map((name) => ({ name, node: 'node.example.com', facts, classes: [name] }));
fs.mkdirSync(options.work, { recursive: true });
fs.writeFileSync(inWork('jobs.json'), JSON.stringify(jobs));
execFileSync('ruby', ['-W0', beside('record-catalogs'), inWork('jobs.json'), inWork('puppet'), ...flags], {
  stdio: 'inherit',
});

const compiled = jobs.filter(({ name }) => fs.existsSync(inWork(`puppet/${name}.json`)));
let identical = 0;
for (const job of compiled) {
  const found = difference(job);
  if (found) console.log(`${job.name}: ${found}`);
  else identical++;
}
console.log(
  `${identical} of ${compiled.length} identical; Puppet could not compile ${jobs.length - compiled.length} more`,
);
process.exitCode = identical > 0 && identical === compiled.length ? 0 : 1;
