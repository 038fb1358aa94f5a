/** A whole `apply` in which 100 resources of a module's Ruby types are found in sync. */
import fs from 'node:fs';
import path from 'node:path';
import { printMachine } from './support/markdown.ts';
import { BUNRAKU, measure, medianCost, requirePuppet, shell, stateFlags, PROJECT } from './support/processes.ts';
import { printRows } from './table/row.ts';

const RUNS = 5;
const MODULES = ['inifile', 'postgresql', 'stdlib'];

/** One type reads its file for each resource, and the other prefetches. */
const MANIFEST = (folder: string): string => `
  Integer[1, 50].each |$n| {
    ini_subsetting { "flag \${n}":
      ensure => present, path => '${folder}/app.ini', section => 'app', setting => "flags\${n}", subsetting => '-X', value => "\${n}",
    }
    postgresql_conf { "setting\${n}": ensure => present, target => '${folder}/postgresql.conf', value => "\${n}" }
  }`;

export function rubyTypes(): boolean {
  requirePuppet();
  printMachine();
  const debian = shell(path.join(PROJECT, 'scripts/reference/fetch-modules')).trim();
  fs.mkdirSync('modules');
  for (const name of MODULES) fs.symlinkSync(path.join(debian, name), `modules/${name}`);
  fs.writeFileSync('site.pp', MANIFEST(process.cwd()));
  const [theirs, ours] = [
    ['puppet', 'apply', ...stateFlags('theirs')],
    [...BUNRAKU, 'apply', ...stateFlags('ours')],
  ].map((program) => [...program, 'site.pp', '--detailed-exitcodes', '--modulepath', path.resolve('modules')]);
  // Puppet makes the files, so that each side must agree with them.
  measure(theirs!, 2);
  const [theirCost, ourCost] = [theirs!, ours!].map((command) => medianCost(RUNS, () => measure(command)));
  return printRows([
    { work: '100 Ruby resources in sync', unit: 'ms', ours: ourCost!.ms, theirs: theirCost!.ms, bar: 5 },
    { work: 'The same, CPU', unit: 'ms', ours: ourCost!.cpuMs, theirs: theirCost!.cpuMs },
    { work: 'The same, largest process', unit: 'MiB', ours: ourCost!.peakMiB, theirs: theirCost!.peakMiB },
  ]);
}
