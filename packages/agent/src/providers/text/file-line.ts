import { problem } from '@bunraku/values';
import { creation, removal } from '../changes.ts';
import { ParameterReader, type Presence } from '../parameter-reader.ts';
import { IN_SYNC, type Plan, type Provider, type ProviderContext, type Resource } from '../provider.ts';
import { hasUnwantedLine, needsLine, withLine, withoutLine, type LineRule } from './line-edit.ts';
import { readTextFile, undoOfEdit, writeTextFile, type TextEncoding } from './text-file.ts';

interface LineSpec extends Omit<LineRule, 'match' | 'after'> {
  readonly ensure: Presence;
  /** Patterns and the encoding are read at the resource's turn, so that a bad one fails it alone, as in Puppet. */
  readonly reader: ParameterReader;
}

function encodingOf(reader: ParameterReader): TextEncoding {
  const name = reader.text('encoding') ?? 'UTF-8';
  const line = reader.alternatives('line')[0] ?? '';
  if (/^(utf-?8|(us-)?ascii(-8bit)?|binary)$/i.test(name)) return 'utf8';
  if (/^iso-?8859-1$/i.test(name) && !/[^\0-\xff]/.test(line)) return 'latin1';
  // These agree with ASCII, and the file's other bytes are carried through untouched.
  if (/^(iso-?8859-\d+|(windows-|cp)125\d|euc-\w+|koi8-\w)$/i.test(name) && !/[^\0-\x7f]/.test(line)) return 'utf8';
  throw reader.invalid('encoding', `writing this line in ${name} is not supported`);
}

function validate(resource: Resource): LineSpec {
  const reader = new ParameterReader(resource);
  const spec: LineSpec = {
    ensure: reader.presence() ?? 'present',
    path: reader.absolutePath('path') ?? reader.missing('path'),
    line: reader.alternatives('line')[0],
    multiple: reader.boolean('multiple') ?? false,
    replace: reader.boolean('replace') ?? true,
    replaceAll: reader.boolean('replace_all_matches_not_matching_line') ?? false,
    appendOnNoMatch: reader.boolean('append_on_no_match') ?? true,
    matchForAbsence: reader.boolean('match_for_absence') ?? false,
    reader,
  };
  for (const name of ['multiple', 'replace']) {
    if (spec.replaceAll && reader.boolean(name) === false) {
      throw reader.invalid(name, 'must be true when replace_all_matches_not_matching_line is true');
    }
  }
  const removesByPattern = spec.ensure === 'absent' && spec.matchForAbsence && reader.isSet('match');
  return spec.line === undefined && !removesByPattern ? reader.missing('line') : spec;
}

function plan(spec: LineSpec, isNoop: boolean): Plan {
  const { path, reader } = spec;
  const rule = {
    ...spec,
    match: reader.pattern('match'),
    after: reader.isSet('after') ? reader.pattern('after') : undefined,
  };
  const encoding = encodingOf(reader);
  const found = readTextFile(path, encoding);
  // Under noop, the resource that would have created the file has not done so.
  if (found === undefined && !isNoop) throw problem('missing-file', `No such file or directory: ${path}`);
  const text = found ?? '';
  const present = spec.ensure === 'present';
  if (!(present ? needsLine : hasUnwantedLine)(text, rule)) return IN_SYNC;
  const apply = (): void => writeTextFile(path, (present ? withLine : withoutLine)(text, rule), { encoding });
  return { changes: [present ? creation(apply) : removal(apply)], undo: () => [undoOfEdit(path)] };
}

export const fileLineProvider = (context: ProviderContext): Provider<LineSpec> => ({
  naming: { provider: () => 'ruby' },
  validate,
  plan: (spec) => plan(spec, context.isNoop(spec.reader.resource)),
});
