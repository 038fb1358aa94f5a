import fs from 'node:fs';
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { readSource } from '@bunraku/values';

function environmentRoot(name: string, settings: CompilerSettings): string | undefined {
  const candidates = [
    settings.environmentRoots?.[name],
    ...settings.environmentpath.map((dir) => path.join(dir, name)),
  ];
  return candidates.find((root) => root !== undefined && fs.existsSync(root));
}

/** Says which modules an environment's Puppetfile lists that are not installed; undefined if there are none. */
export function missingModulesAdvice(environment: string, settings: CompilerSettings): string | undefined {
  const root = environmentRoot(environment, settings);
  if (root === undefined || !fs.existsSync(path.join(root, 'Puppetfile'))) return undefined;
  const { text } = readSource(path.join(root, 'Puppetfile'));
  const listed = Array.from(text.matchAll(/^[ \t]*mod[ \t(]+['"](?:\w+[-/])?(\w+)['"]/gm), ([, name]) => name!);
  const declared = text.matchAll(/^[^#\n]*\b(?:moduledir|install_path)\b[ \t:=>(]*['"]([^'"]+)['"]/gm);
  const folders = [
    ...['modules', ...Array.from(declared, ([, folder]) => folder!)].map((folder) => path.resolve(root, folder)),
    ...(settings.modulepath ?? settings.basemodulepath),
    ...(settings.vendormoduledir === undefined ? [] : [settings.vendormoduledir]),
  ];
  const missing = listed.filter((name) => !folders.some((folder) => fs.existsSync(path.join(folder, name))));
  if (missing.length === 0) return undefined;
  return (
    `The Puppetfile lists modules that are not installed: ${missing.join(', ')}. ` +
    `Run 'r10k puppetfile install' or 'g10k -puppetfile' in ${root}.`
  );
}
