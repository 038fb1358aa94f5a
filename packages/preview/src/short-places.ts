import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { layoutAt, type CodeVersion } from '@bunraku/site';
import type { Place } from '@bunraku/values';

export type Shortener = <Located extends Place>(place: Located) => Located;

/** Names an environment's own files from its root, and those of shared modules from the module: `ntp/manifests/…`. */
export function placeShortener(version: CodeVersion, settings: CompilerSettings): Shortener {
  const layout = layoutAt(version, settings);
  const folders = [layout?.root ?? [], layout?.modulepath ?? []].flat().map((folder) => path.join(folder, '/'));
  return (place) => {
    const folder = folders.find((each) => place.file?.startsWith(each));
    return folder === undefined ? place : { ...place, file: place.file!.slice(folder.length) };
  };
}
