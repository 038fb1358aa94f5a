import { constants, gzipSync } from 'node:zlib';
import { catalogToBytes } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import type { Publication } from '@bunraku/store';
import { encodeExport } from '@bunraku/store/light';

export type PackedResult = Pick<Publication, 'environment' | 'catalog' | 'exports' | 'collected'>;

/** What the store keeps of a compile, as plain data. */
export const packResult = ({ catalog, exports, collected }: CompileResult): PackedResult => ({
  environment: catalog.environment,
  catalog: gzipSync(catalogToBytes(catalog), { level: constants.Z_BEST_SPEED }),
  exports: exports.map((resource) => encodeExport(resource)),
  collected,
});
