import { isArray, problem, Sensitive } from '@bunraku/values';
import type { ParameterReader } from '../parameter-reader.ts';
import type { ProviderContext } from '../provider.ts';
import { readTextFile, stampOf, undoOfEdit, writeTextFile } from '../text/text-file.ts';
import type { RecordSpec, RecordType } from './record-provider.ts';
import type { Entry } from './record-tables.ts';

export interface FlatFileSpec extends RecordSpec {
  readonly target: string;
}

type Storage = Omit<RecordType<FlatFileSpec>, 'providerName' | 'validate' | 'parse' | 'print'>;

/** Records kept in `usualFile` unless their `target` says otherwise. */
export function inFlatFiles(type: string, usualFile: string, { resources }: ProviderContext): Storage {
  let declared: string[] | undefined;
  const declaredTargets = (): string[] =>
    resources.ofType(type).flatMap(({ parameters }) => {
      const target = parameters.get('target');
      return typeof target === 'string' ? [target] : [];
    });
  return {
    stamp: stampOf,
    read: (target) => readTextFile(target) ?? '',
    targetOf: (spec) => spec.target,
    write: (target, text) => writeTextFile(target ?? usualFile, text, { mode: 0o644 }),
    undo: (target) => [undoOfEdit(target)],
    listedTargets: () => [usualFile],
    otherTargets: () => (declared ??= [...new Set([usualFile, ...declaredTargets()])]),
  };
}

export function requiredField({ name, fields }: Entry, field: string): string {
  const value = fields[field];
  if (typeof value === 'string' && value !== '') return value;
  throw problem('missing-parameter', `'${field}' is required to write the entry for ${name}`);
}

export const listField = ({ fields }: Entry, field: string): readonly string[] => [fields[field] ?? []].flat();

/** Unlike most lists, this one may hold `undef`. */
export function hostAliasesOf(reader: ParameterReader): string[] | undefined {
  const aliases = reader.resource.parameters.get('host_aliases') ?? [];
  for (const alias of isArray(aliases) ? aliases : [aliases]) {
    if (alias === null || typeof alias === 'string' || alias instanceof Sensitive) continue;
    throw reader.unexpected('host_aliases', 'a string, or a flat array of strings');
  }
  return reader.texts('host_aliases');
}
