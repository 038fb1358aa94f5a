/** The module or control repository that is tested. */
import fs from 'node:fs';
import path from 'node:path';
import {
  DiagnosticError,
  flatten,
  Hash,
  majorOf,
  parseJson,
  readSource,
  SemVerRange,
  type Value,
} from '@bunraku/values';

const LAST_PUPPET_8 = '8.10.0';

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
  /** The versions of Puppet or OpenVox that it requires. */
  readonly requirement: string | undefined;
}

function requirementIn(metadata: Hash): string | undefined {
  const entries = flatten(metadata.get('requirements') ?? []).filter((entry) => entry instanceof Hash);
  const entry = entries.find((it) => it.get('name') === 'puppet' || it.get('name') === 'openvox');
  const range = entry?.get('version_requirement');
  return typeof range === 'string' ? range : undefined;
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
    requirement: requirementIn(metadata),
  };
}

/** `usual` if the module allows it. Otherwise its own CI would have taken a later one, with stricter defaults. */
export function puppetVersionFor({ requirement }: Project, usual: string): string {
  if (requirement === undefined) return usual;
  const candidates = [usual, LAST_PUPPET_8, ...(requirement.match(/\d+\.\d+\.\d+/) ?? [])];
  try {
    const range = SemVerRange.parse(requirement);
    const allowed = candidates.find((version) => range.includes(version));
    return allowed !== undefined && majorOf(allowed) > majorOf(usual) ? allowed : usual;
  } catch (error) {
    if (error instanceof DiagnosticError) return usual;
    throw error;
  }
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
