/** The module or control repository that is tested. */
import fs from 'node:fs';
import path from 'node:path';
import { Hash, parseJson, readSource, type Value } from '@bunraku/values';

const SPEC_FOLDERS =
  'aliases classes defines functions hosts integration plans providers tasks type_aliases types unit'.split(' ');

/** Leaves out acceptance tests, which need machines, and the specs of fixtures. */
export const SPEC_PATTERN = `spec/{${SPEC_FOLDERS.join(',')}}/**/*_spec.rb`;

export interface Project {
  readonly root: string;
  /** Undefined for a control repository. */
  readonly moduleName: string | undefined;
  /** `operatingsystem_support` of its metadata.json. */
  readonly systems: Value | undefined;
}

export function readProject(root: string, isControlRepository: boolean): Project {
  const file = path.join(root, 'metadata.json');
  const parsed = fs.existsSync(file) ? parseJson(readSource(file)) : null;
  const metadata = parsed instanceof Hash ? parsed : Hash.EMPTY;
  const name = metadata.get('name');
  const moduleName = (typeof name === 'string' ? name : path.basename(root)).split(/[-/]/).at(-1);
  return {
    root,
    moduleName: isControlRepository ? undefined : moduleName,
    systems: metadata.get('operatingsystem_support'),
  };
}

/** Whole paths, in order. */
export function filesUnder(folder: string, ending: string): string[] {
  if (!fs.existsSync(folder)) return [];
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => path.join(folder, name));
}

export const hasSpecs = ({ root }: Project): boolean =>
  SPEC_FOLDERS.some((folder) => filesUnder(path.join(root, 'spec', folder), '_spec.rb').length > 0);

export const fixturesFolder = ({ root }: Project): string => path.join(root, 'spec/fixtures/modules');
