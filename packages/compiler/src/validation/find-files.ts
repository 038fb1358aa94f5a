import path from 'node:path';
import type { Host } from '@bunraku/host';
import { DiagnosticError } from '@bunraku/values';
import { readConfig } from '../hiera/config.ts';

export type FileKind = 'manifest' | 'template' | 'erb' | 'hiera-config' | 'data' | 'plan';

export interface FoundFile {
  readonly path: string;
  readonly kind: FileKind;
}

const DATA_EXTENSIONS = ['.yaml', '.yml', '.eyaml', '.json'];
const USUAL_DATA_FOLDERS = ['data', 'hieradata'];
/** One of these marks a module or an environment, where YAML outside the data folders is not Hiera's. */
const ROOT_MARKS = ['hiera.yaml', 'metadata.json', 'environment.conf', 'manifests'];
/** A module hands out what is in these as it is, whatever it is called. */
const PAYLOAD_FOLDERS = ['files', 'tasks', 'node_modules'];

/** What the folders above a file say about it. */
interface Surroundings {
  readonly dataFolders: readonly string[];
  readonly isInProject: boolean;
  readonly holdsPlans: boolean;
}

const isRoot = (host: Host, folder: string): boolean => ROOT_MARKS.some((mark) => host.stat(path.join(folder, mark)));

function dataFoldersOf(host: Host, root: string): string[] {
  const usual = USUAL_DATA_FOLDERS.map((name) => path.resolve(root, name));
  const file = path.resolve(root, 'hiera.yaml');
  try {
    const { hierarchy = [], defaultHierarchy = [] } = host.stat(file) ? readConfig(file, host) : {};
    // Up to the first interpolation, which is as much as is known without a node.
    const named = [...hierarchy, ...defaultHierarchy].map(({ datadir }) => datadir.replace(/\/[^/]*%\{.*/, ''));
    return [...usual, ...named];
  } catch (error) {
    // A broken configuration is reported when its own turn comes.
    if (error instanceof DiagnosticError) return usual;
    throw error;
  }
}

const within = (host: Host, outer: Surroundings, folder: string): Surroundings =>
  isRoot(host, folder)
    ? { ...outer, dataFolders: [...outer.dataFolders, ...dataFoldersOf(host, folder)], isInProject: true }
    : outer;

function surroundingsOf(host: Host, folder: string): Surroundings {
  const parent = path.dirname(folder);
  if (parent === folder) return { dataFolders: [], isInProject: false, holdsPlans: false };
  return within(host, surroundingsOf(host, parent), folder);
}

/** What a file that was asked for by name is taken to be. */
export function kindByName(file: string): FileKind | undefined {
  if (path.basename(file) === 'hiera.yaml') return 'hiera-config';
  const extension = path.extname(file);
  if (extension === '.pp') return 'manifest';
  if (extension === '.epp') return 'template';
  if (extension === '.erb') return 'erb';
  return DATA_EXTENSIONS.includes(extension) ? 'data' : undefined;
}

function kindInTree(file: string, { dataFolders, isInProject, holdsPlans }: Surroundings): FileKind | undefined {
  const kind = kindByName(file);
  if (kind === 'manifest' && holdsPlans) return 'plan';
  if (kind !== 'data' || !isInProject) return kind;
  const absolute = path.resolve(file);
  return dataFolders.some((folder) => absolute.startsWith(`${folder}/`)) ? kind : undefined;
}

/** The code and data below a folder, in order. Hidden entries are passed over, and a linked folder is entered once. */
export function findFiles(host: Host, root: string, onUnreadable: (path: string, error: unknown) => void): FoundFile[] {
  const found: FoundFile[] = [];
  const entered = new Set<string>();
  const walk = (folder: string, here: Surroundings): void => {
    const real = host.realPath(folder);
    if (entered.has(real)) return;
    entered.add(real);
    for (const { name } of host.list(folder)) {
      if (name.startsWith('.')) continue;
      const entry = path.join(folder, name);
      try {
        const stat = host.stat(entry);
        if (stat?.kind !== 'directory') {
          // A dangling link counts, so that it is reported; a pipe or a device would block the read.
          const kind = stat?.kind === 'special' ? undefined : kindInTree(entry, here);
          if (kind) found.push({ path: entry, kind });
        } else if (!(PAYLOAD_FOLDERS.includes(name) && isRoot(host, folder))) {
          const holdsPlans = here.holdsPlans || (name === 'plans' && path.basename(folder) !== 'manifests');
          walk(entry, within(host, { ...here, holdsPlans }, entry));
        }
      } catch (error) {
        onUnreadable(entry, error);
      }
    }
  };
  walk(root, surroundingsOf(host, path.resolve(root)));
  return found;
}
