/** Hiera's own backends as functions, for other backends to build on. A hierarchy reads them without a call. */
import type { FileReader } from '@bunraku/host';
import { problem, T, type DataType, type Hash } from '@bunraku/values';
import type { Call } from '../call.ts';
import { DATA_READERS, readYamlData, type DataFile } from '../hiera/backends/data-file.ts';
import { decrypt } from '../hiera/backends/eyaml.ts';
import { interpolate } from '../hiera/interpolation.ts';
import { lookupContextType, NotFound, type LookupContext } from '../hiera/lookup-context.ts';
import { defineFunction, signature } from '../runtime/define.ts';

const CONTEXT = lookupContextType as DataType as DataType<LookupContext>;

function dataAt({ compilation }: Call, options: Hash, reader: FileReader<DataFile>): DataFile {
  const path = options.get('path');
  const file = typeof path === 'string' ? compilation.environment.files.read(path, reader) : undefined;
  if (file) return file;
  throw problem(
    'file-not-found',
    typeof path === 'string' ? `Could not find the file ${path}` : "The options need a 'path'",
  );
}

const dataHashFunctions = [...DATA_READERS].map(([name, reader]) =>
  defineFunction(name, {
    doc: `The Hiera \`data_hash\` backend for ${name.replace('_data', '').toUpperCase()} files.`,
    signatures: [
      signature(
        [T.struct({ path: T.nonEmptyString }), CONTEXT],
        T.hash(),
        (call, options) => dataAt(call, options, reader).data,
      ),
    ],
  }),
);

const eyamlLookupKey = defineFunction('eyaml_lookup_key', {
  doc: 'The Hiera `lookup_key` backend for YAML files with values encrypted by PKCS7.',
  signatures: [
    signature([T.nonEmptyString, T.hash(T.nonEmptyString), CONTEXT], T.any, (call, key, options, { search }) => {
      const entry = dataAt(call, options, readYamlData).entry(key);
      if (!entry) throw new NotFound();
      const plain = decrypt(entry.value, key, options, call.compilation.environment.files);
      const value = interpolate(plain, search);
      if (plain !== entry.value) call.compilation.watcher?.decrypted(entry.value, value);
      return value;
    }),
  ],
});

export const backendFunctions = [...dataHashFunctions, eyamlLookupKey];
