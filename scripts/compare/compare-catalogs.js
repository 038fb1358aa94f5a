// Compiles nodes with the installed Puppet and with bunraku, and lists the results that differ.
//
//   node scripts/compare/compare-catalogs.js --work DIR --facts FILE --classes-in MODULES -- PUPPET-FLAGS...
//   node scripts/compare/compare-catalogs.js --work DIR --facts FILE --nodes a,b -- PUPPET-FLAGS...
//
// The first form includes each class under MODULES on its own. Puppet's results stay in DIR for the next run.
// --facts may be a folder with a NODE.json for each node, and then --nodes may be left out.
// Run it under scripts/reference/isolate: compiling runs the modules' code.
import { execFileSync } from 'node:child_process';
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
const { facts } = options;
const factsByNode = facts !== undefined && fs.statSync(facts).isDirectory();
if (!options.work || !facts || !(options.nodes || options['classes-in'] || factsByNode)) {
  throw new Error('Give --work, --facts, and --nodes or --classes-in');
}
const inWork = (name) => path.resolve(options.work, name);
const flags = [...positionals, '--confdir', inWork('conf'), '--vardir', inWork('var'), '--ssldir', inWork('ssl')];

function classesIn(folder) {
  const manifests = fs.readdirSync(folder, { recursive: true }).filter((file) => /^\w+\/manifests\/.*\.pp$/.test(file));
  const declarations = manifests.flatMap((file) => [
    ...fs
      .readFileSync(path.join(folder, file), 'utf8')
      .matchAll(/^\s*class\s+([a-z][\w:]*)(?=\s*(?:[({]|inherits|$))/gm),
  ]);
  return [...new Set(declarations.map(([, name]) => name))].sort();
}

function listJobs() {
  if (options['classes-in']) {
    return classesIn(options['classes-in']).map((name) => ({ name, node: 'node.example.com', facts, classes: [name] }));
  }
  const nodes = options.nodes?.split(',') ?? fs.readdirSync(facts).map((file) => path.basename(file, '.json'));
  return nodes.map((node) => ({ name: node, node, facts: factsByNode ? path.join(facts, `${node}.json`) : facts }));
}

function resultOf(side, name) {
  const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);
  return { catalog: read(inWork(`${side}/${name}.json`)), error: read(inWork(`${side}/${name}.error`)) };
}

function difference(theirs, ours) {
  if (!theirs.catalog) return ours.catalog && `compiles, where Puppet says\n    ${theirs.error.slice(0, 400)}`;
  return ours.catalog ? catalogDifference(theirs.catalog, ours.catalog) : `fails\n${ours.error}`;
}

const jobs = listJobs();
fs.mkdirSync(options.work, { recursive: true });
fs.rmSync(inWork('bunraku'), { recursive: true, force: true });
fs.writeFileSync(inWork('jobs.json'), JSON.stringify(jobs));
const compileAll = (side, command, ...args) =>
  execFileSync(command, [...args, inWork('jobs.json'), inWork(side), ...flags], { stdio: 'inherit' });
compileAll('puppet', 'ruby', '-W0', beside('record-catalogs'));
compileAll('bunraku', process.execPath, beside('../run-typescript.js'), beside('compile-catalogs.ts'));

const [catalogs, refusals] = [0, 1].map(() => ({ same: 0, all: 0 }));
for (const { name } of jobs) {
  const theirs = resultOf('puppet', name);
  const found = difference(theirs, resultOf('bunraku', name));
  const tally = theirs.catalog ? catalogs : refusals;
  tally.all++;
  if (found) console.log(`${name}: ${found}`);
  else tally.same++;
}
console.log(`${catalogs.same} of ${catalogs.all} catalogs are identical`);
console.log(`${refusals.same} of the ${refusals.all} that Puppet refuses are refused too`);
process.exitCode = catalogs.all > 0 && catalogs.same + refusals.same === jobs.length ? 0 : 1;
