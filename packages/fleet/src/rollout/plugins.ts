import type { CompilerSettings } from '@bunraku/compiler';
import { moduleDigest } from '@bunraku/preview/diff';
import { layoutAt, type CodeVersion } from '@bunraku/site';
import { namesIn } from '../cache/folders.ts';

/** Every node gets these folders of every module, whatever its catalog holds. */
const PLUGIN_FOLDERS = ['lib', 'facts.d'];

/** The modules whose facts, types, providers or other plugins differ. No comparison of catalogs shows what those will do. */
export function changedPlugins(from: CodeVersion, to: CodeVersion, settings: CompilerSettings): string[] {
  const [older, newer] = [layoutAt(from, settings)!.modulepath, layoutAt(to, settings)!.modulepath];
  const differs = (module: string, folder: string): boolean =>
    moduleDigest(module, older, folder) !== moduleDigest(module, newer, folder);
  const modules = [...new Set([...older, ...newer].flatMap(namesIn))].sort();
  return modules.filter((module) => PLUGIN_FOLDERS.some((folder) => differs(module, folder)));
}
