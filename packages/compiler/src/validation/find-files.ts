import fs from 'node:fs';
import path from 'node:path';
import { DiagnosticError } from '@bunraku/values';
import { readConfig } from '../hiera/config.ts';

export type FileKind = 'manifest' | 'template' | 'hiera-config' | 'data' | 'plan';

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

const isRoot = (folder: string): boolean => ROOT_MARKS.some((mark) => fs.existsSync(path.join(folder, mark)));

function dataFoldersOf(root: string): string[] {
  const usual = USUAL_DATA_FOLDERS.map((name) => path.resolve(root, name));
  const file = path.resolve(root, 'hiera.yaml');
  try {
    const { hierarchy = [], defaultHierarchy = [] } = fs.existsSync(file) ? readConfig(file) : {};
    // Up to the first interpolation, which is as much as is known without a node.
    const named = [...hierarchy, ...defaultHierarchy].map(({ datadir }) => datadir.replace(/\/[^/]*%\{.*/, ''));
    return [...usual, ...named];
  } catch (error) {
    // A broken configuration is reported when its own turn comes.
    if (error instanceof DiagnosticError) return usual;
    throw error;
  }
}

const within = (outer: Surroundings, folder: string): Surroundings =>
  isRoot(folder)
    ? { ...outer, dataFolders: [...outer.dataFolders, ...dataFoldersOf(folder)], isInProject: true }
    : outer;

function surroundingsOf(folder: string): Surroundings {
  const parent = path.dirname(folder);
  if (parent === folder) return { dataFolders: [], isInProject: false, holdsPlans: false };
  return within(surroundingsOf(parent), folder);
}

/** What a file that was asked for by name is taken to be. */
export function kindByName(file: string): FileKind | undefined {
  if (path.basename(file) === 'hiera.yaml') return 'hiera-config';
  const extension = path.extname(file);
  if (extension === '.pp') return 'manifest';
  if (extension === '.epp') return 'template';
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
export function findFiles(root: string, onUnreadable: (path: string, error: unknown) => void): FoundFile[] {
  const found: FoundFile[] = [];
  const entered = new Set<string>();
  const walk = (folder: string, here: Surroundings): void => {
    const real = fs.realpathSync(folder);
    if (entered.has(real)) return;
    entered.add(real);
    for (const name of fs.readdirSync(folder).sort()) {
      if (name.startsWith('.')) continue;
      const entry = path.join(folder, name);
      try {
        const stat = fs.statSync(entry, { throwIfNoEntry: false });
        if (!stat?.isDirectory()) {
          // A dangling link counts, so that it is reported; a pipe or a device would block the read.
          const kind = (stat?.isFile() ?? true) ? kindInTree(entry, here) : undefined;
          if (kind) found.push({ path: entry, kind });
        } else if (!(PAYLOAD_FOLDERS.includes(name) && isRoot(folder))) {
          const holdsPlans = here.holdsPlans || (name === 'plans' && path.basename(folder) !== 'manifests');
          walk(entry, within({ ...here, holdsPlans }, entry));
        }
      } catch (error) {
        onUnreadable(entry, error);
      }
    }
  };
  walk(root, surroundingsOf(path.resolve(root)));
  return found;
}
