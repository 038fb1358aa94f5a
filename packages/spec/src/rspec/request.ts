/** What an example asks to have compiled. `rspec_puppet/support.rb` writes it. */
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import type { CodeVersion, SiteNode } from '@bunraku/site';
import { toJson, Hash, type Value } from '@bunraku/values';
import { specRubyFolder } from './spec-ruby.ts';

export interface Request {
  readonly node: string;
  readonly code: string;
  readonly facts: Hash;
  readonly environment: string;
  readonly modulepath: readonly string[];
  readonly hieraConfig: string | null;
  readonly moduleHiera: Hash;
  readonly strict: CompilerSettings['strict'];
  readonly strictVariables: boolean;
  readonly parameters: Hash;
  readonly extensions: Hash;
  readonly externalData: Hash;
  /** Asks for the exports in place of the catalog's resources. */
  readonly exported?: boolean;
  /** A folder with a module of the functions that specs have defined. */
  readonly stubs?: string;
}

const fieldsOf = <Fields>(hash: Value | undefined): Fields => Object.fromEntries(hash as Hash) as Fields;

export const readRequest = (request: Value | undefined): Request => fieldsOf(request);

export const nodeOf = ({ node, facts, parameters, extensions, externalData }: Request): SiteNode => ({
  name: node,
  facts,
  classification: parameters.size > 0 ? toJson(Hash.of({ parameters })) : undefined,
  extensions: fieldsOf(extensions),
  external: toJson(externalData),
  serverFacts: { servername: node },
});

/** With `lendsScope` the version has a compiler of its own, which has not seen any function's result. */
export function versionOf({ environment, modulepath, stubs, hieraConfig }: Request, lendsScope = false): CodeVersion {
  const extra = [stubs ?? [], lendsScope ? path.join(specRubyFolder(), 'modules') : []].flat();
  return { environment, paths: { modulepath: [...modulepath, ...extra], hieraConfig: hieraConfig ?? undefined } };
}

export const choicesOf = ({ strict, strictVariables, moduleHiera }: Request): Partial<CompilerSettings> => ({
  strict,
  strictVariables,
  moduleHieraConfigs: fieldsOf(moduleHiera),
});
