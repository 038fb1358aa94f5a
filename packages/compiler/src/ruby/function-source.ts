import type { FileReader } from '@bunraku/host';
import { textOf } from '@bunraku/values';
import type { Environment } from '../loader/environment.ts';
import { CodeSource } from './code-source.ts';

const MAX_FILE_BYTES = 64 * 2 ** 20;

const readFunction: FileReader<CodeSource> = (file, host) => {
  const [, legacy, name] = /.*\/lib\/puppet\/(parser\/)?functions\/(.+)\.rb$/.exec(file)!;
  const text = textOf(host.readBytes(file, MAX_FILE_BYTES));
  return new CodeSource(legacy ? 'LegacyFunction' : 'ModernFunction', file, text, [name!.replaceAll('/', '::')]);
};

export const functionSource = ({ files }: Environment, file: string): CodeSource => files.read(file, readFunction)!;
