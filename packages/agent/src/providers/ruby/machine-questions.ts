// What the stand-in may ask wherever it runs on a node, for facts and for types alike.
import path from 'node:path';
import { describeNativeType } from '@bunraku/catalog';
import { DiagnosticError, problem, type Value } from '@bunraku/values';
import { NATIVE_TYPES } from '../native-types.ts';
import { answerAboutValues } from './value-questions.ts';

/** Answers `Puppet[:name]`; undefined for a setting that does not exist. */
export type SettingSource = (name: string) => Value | undefined;

async function nativeProviders(type: string): Promise<Value> {
  const { providers, usual } = Object.hasOwn(NATIVE_TYPES, type) ? NATIVE_TYPES[type]! : {};
  return providers ? [providers, (usual ? await usual() : providers[0]) ?? null] : null;
}

/** The modules are those of `libraries`, apart from the folder of synced plugins. */
function environment(setting: SettingSource, libraries: readonly string[]): Value {
  const roots = libraries.filter((folder) => folder !== setting('libdir')).map((folder) => path.dirname(folder));
  const modulepath = [...new Set(roots.map((root) => path.dirname(root)))];
  return [setting('environment') ?? 'production', modulepath, roots.map((root) => [path.basename(root), root])];
}

/** A gap of ours must get past a module's `rescue`. */
export const exceptionClassOf = (error: unknown): string | undefined =>
  error instanceof DiagnosticError && error.diagnostic.code === 'needs-a-compile'
    ? 'PuppetShim::Unsupported'
    : undefined;

export async function answerAboutMachine(
  question: string,
  args: readonly Value[],
  setting: SettingSource,
  libraries: readonly string[],
): Promise<Value> {
  const aboutValues = answerAboutValues(question, args);
  if (aboutValues !== undefined) return aboutValues;
  const [subject] = args;
  switch (question) {
    case 'setting': {
      const value = setting(subject as string);
      return value === undefined ? null : [value];
    }
    case 'built_in_type':
      return describeNativeType(subject as string);
    case 'native_providers':
      return nativeProviders(subject as string);
    case 'environment':
      return environment(setting, libraries);
    default:
      throw problem('needs-a-compile', `Ruby code used a part of Puppet's API that only a compile has ('${question}')`);
  }
}
