/** Runs that grow. */
import fs from 'node:fs';
import { managedFiles } from '../support/managed-files.ts';
import { BUNRAKU, measure, medianCost, stateFlags, type Cost } from '../support/processes.ts';
import { together, type Shape } from './shape.ts';

const apply = (manifest: string, status: number): Cost =>
  measure([...BUNRAKU, 'apply', manifest, '--detailed-exitcodes', ...stateFlags('state')], status);

/** A run that writes every file, then one that finds nothing to do. */
function files(size: number, runs: number): Cost {
  return medianCost(runs, () => {
    fs.rmSync('state', { recursive: true, force: true });
    const managed = managedFiles('files', size);
    const cost = together(apply(managed.manifest, 2), apply(managed.manifest, 0));
    managed.verify();
    return cost;
  });
}

/** A run that replaces every file, each of which notifies one command, and the rollback of that run. */
function journal(size: number, runs: number): Cost {
  fs.rmSync('state', { recursive: true, force: true });
  const managed = managedFiles('files', size);
  apply(managed.manifest, 2);
  const edited = fs.readFileSync(managed.manifest, 'utf8').replaceAll("= on'", "= off', notify => Exec['reload']");
  fs.writeFileSync('edited.pp', `${edited}exec { 'reload': command => '/bin/true', refreshonly => true }`);
  return medianCost(runs, () => {
    const cost = together(apply('edited.pp', 2), measure([...BUNRAKU, 'rollback', ...stateFlags('state')]));
    managed.verify();
    return cost;
  });
}

export const RUN_SHAPES: Readonly<Record<string, Shape>> = {
  files: { name: 'Managed files', smaller: 2000, cost: files },
  journal: { name: 'Changes journalled and rolled back', smaller: 1000, cost: journal },
};
