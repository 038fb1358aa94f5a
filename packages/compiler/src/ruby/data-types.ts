import { problem, type DataType } from '@bunraku/values';
import { lookupContextType } from '../hiera/lookup-context.ts';
import type { Environment } from '../loader/environment.ts';
import { rubyFilesOf } from './ruby-files.ts';

/** `name` is in lower case. */
export function findRubyDataType(environment: Environment, name: string): DataType | undefined {
  if (name === 'puppet::lookupcontext') return lookupContextType;
  const file = rubyFilesOf(environment).findDataType(name);
  if (file === undefined) return undefined;
  throw problem('unsupported-data-type', `Data types written in Ruby are not supported: ${file}`, {
    hint: "Declare it in the module's types folder.",
  });
}
