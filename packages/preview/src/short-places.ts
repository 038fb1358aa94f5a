import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';
import type { Place } from '@bunraku/values';

export type Shortener = <Located extends Place>(place: Located) => Located;

/** Names an environment's own files from its root, and those of shared modules from the module: `ntp/manifests/…`. */
export function placeShortener(environment: string, settings: CompilerSettings): Shortener {
  const layout = environmentLayout(environment, settings, diskHost);
  const folders = [layout?.root ?? [], layout?.modulepath ?? []].flat().map((folder) => path.join(folder, '/'));
  return (place) => {
    const folder = folders.find((each) => place.file?.startsWith(each));
    return folder === undefined ? place : { ...place, file: place.file!.slice(folder.length) };
  };
}
