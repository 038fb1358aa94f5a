/** What an example asks to have compiled. `rspec_puppet/support.rb` writes it. */
import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import type { CodeVersion, SiteNode } from '@bunraku/site';
import { Hash, parseJson, Source, toJson, type Value } from '@bunraku/values';
import { specRubyFolder } from './spec-ruby.ts';

export interface Request {
  readonly node: string;
  readonly code: string;
  /** JSON. */
  readonly facts: string;
  readonly environment: string;
  readonly modulepath: readonly string[];
  readonly hieraConfig: string | null;
  readonly moduleHiera: Hash;
  readonly strict: CompilerSettings['strict'];
  readonly strictVariables: boolean;
  /** Those that the spec has changed. */
  readonly settings: Hash;
  /** The spec file, when what each one reads is to be noted. */
  readonly reader: string | null;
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

/** Most examples have the facts of the one before. */
let latest: { readonly text: string; readonly facts: Hash } | undefined;

function factsIn(text: string): Hash {
  if (latest?.text !== text) latest = { text, facts: parseJson(new Source(undefined, text)) as Hash };
  return latest.facts;
}

export const nodeOf = ({ node, facts, parameters, extensions, externalData }: Request): SiteNode => ({
  name: node,
  facts: factsIn(facts),
  classification: parameters.size > 0 ? toJson(Hash.of({ parameters })) : undefined,
  extensions: fieldsOf(extensions),
  external: toJson(externalData),
  serverFacts: { servername: node },
});

export function versionOf({ environment, modulepath, stubs, hieraConfig }: Request, lendsScope = false): CodeVersion {
  const folders = [stubs ?? [], modulepath, lendsScope ? path.join(specRubyFolder(), 'modules') : []].flat();
  return { environment, paths: { modulepath: folders, hieraConfig: hieraConfig ?? undefined } };
}

export const choicesOf = ({ strict, strictVariables, settings, moduleHiera }: Request): Partial<CompilerSettings> => ({
  strict,
  strictVariables,
  collectsExports: settings.get('storeconfigs') === true,
  moduleHieraConfigs: fieldsOf(moduleHiera),
  visible: fieldsOf(settings),
});
