import path from 'node:path';
import { bunraku, stateFlags } from '../support/cli.ts';
import { scratch, type Files } from '../support/scratch.ts';

/** A folder with `environments/` below it, and a way to run commands on it. */
export function site(files: Files) {
  const root = scratch({ 'facts.json': '{"kernel": "Linux"}', ...files });
  const flags = [...stateFlags(root), '--environmentpath', path.join(root, 'environments')];
  return {
    root,
    withStoredFacts: (...args: string[]) => bunraku([...args, ...flags], { cwd: root }),
    run: (...args: string[]) => bunraku([...args, ...flags, '--facts', 'facts.json'], { cwd: root }),
  };
}

export const environment = (name: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([file, content]) => [`environments/${name}/${file}`, content]));

export const withManifest = (...lines: string[]) =>
  site(environment('production', { 'manifests/site.pp': lines.join('\n') }));

/** `staging` is `production` with some files replaced. */
export const twoEnvironments = (base: Files, edits: Files, others: Files = {}) =>
  site({ ...environment('production', base), ...environment('staging', { ...base, ...edits }), ...others });

export const SIDES = ['--from', 'production', '--to', 'staging'];
