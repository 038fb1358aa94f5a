/** Our diagnostics under Puppet's classes and in its words, which specs match. Nothing but a spec sees these. */
import { RubyError } from '@bunraku/ruby';
import { renderDiagnostic, type Diagnostic, type DiagnosticError, type Place } from '@bunraku/values';

export const UNSUPPORTED = 'PuppetShim::Unsupported';

const MISMATCHES: readonly (readonly [RegExp, string])[] = [
  [/, got (-?\d+)$/gm, ', got Integer[$1, $1]'],
  [/, got (-?\d+\.\d+)$/gm, ', got Float[$1, $1]'],
  [/, got (?:an empty String|a String of length \d+)$/gm, ', got String'],
  [/, got (true|false)$/gm, ', got Boolean[$1]'],
  [/, got Array$/gm, ', got Tuple'],
  [/, got Hash$/gm, ', got Struct'],
  [/, got an empty (Array|Hash)$/gm, ', got $1'],
];

const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/ \(known keys: .*\)$/gm, ''],
  [/expects (\d+) to (\d+) arguments/, 'expects between $1 and $2 arguments'],
  [/( arguments?), got 0$/, '$1, got none'],
  [/' needs a block$/, "' expects a block"],
  [/' takes no block$/, "' does not expect a block"],
  [/^Hiera has no value for any of /, 'Function lookup() did not find a value for any of the names '],
  [/^Hiera has no value for /, 'Function lookup() did not find a value for the name '],
  [/^Could not find class '(.*)' for /, 'Could not find class ::$1 for '],
  [/^(Unknown (?:variable|function): '.*')$/, '$1.'],
  [/^assert_type\(\): /, ''],
];

/** Puppet finds these after the evaluation, or names no construct for them. */
const WITHOUT_CONSTRUCT =
  /^(?:unknown-(?:variable|function|resource|node)|reassigned-variable|.*syntax.*|unexpected-.*)$/;
const OF_A_RESOURCE = /^(?:duplicate-resource|unknown-resource-type|unknown-attribute|bad-title)$/;

export function inPuppetsWords({ message }: Pick<Diagnostic, 'message'>): string {
  // Counts of arguments and sizes stay plain numbers.
  const lines = message
    .split('\n')
    .map((line) =>
      (/expects (?:size|.*\barguments?, got)/.test(line) ? REWORDINGS : [...MISMATCHES, ...REWORDINGS]).reduce(
        (text, [ours, theirs]) => text.replace(ours, theirs),
        line,
      ),
    );
  return lines.join('\n');
}

function constructOf({ code, message, related = [] }: Diagnostic): string {
  if (WITHOUT_CONSTRUCT.test(code)) return '';
  const isDeclared = /^[A-Z][\w:]*\[/.test(message) && !related[0]?.label.startsWith('include');
  return `Error while evaluating a ${OF_A_RESOURCE.test(code) || isDeclared ? 'Resource Statement' : 'Function Call'}, `;
}

function placeText(place: Place | undefined): string {
  const parts = (['file', 'line', 'column'] as const).flatMap((part) =>
    place?.[part] ? `${part}: ${place[part]}` : [],
  );
  return parts.length > 0 ? ` (${parts.join(', ')})` : '';
}

/** What we refuse is no error of the manifest, and must not pass for the one that a spec expects. */
const isOurGap = (error: DiagnosticError): boolean =>
  error instanceof RubyError ? error.className === UNSUPPORTED : /^unsupported|^no-store$/.test(error.diagnostic.code);

/** The class, the message, and our own account of it. */
export function compileError(error: DiagnosticError, node: string): [string, string, string] {
  const { diagnostic } = error;
  const details = renderDiagnostic(diagnostic);
  if (isOurGap(error)) return [UNSUPPORTED, details, details];
  const text = `${constructOf(diagnostic)}${inPuppetsWords(diagnostic)}${placeText(diagnostic.place)}`;
  return ['Puppet::PreformattedError', `Evaluation Error: ${text} on node ${node}`, details];
}

/** For a function that a spec called. Empty where its Ruby raised the error, which Ruby still has. */
export function functionError(error: DiagnosticError): string[] {
  const { diagnostic } = error;
  if (error instanceof RubyError && (!diagnostic.related?.length || isOurGap(error))) return [];
  if (isOurGap(error)) return [UNSUPPORTED, diagnostic.message];
  const text = inPuppetsWords(diagnostic);
  if (diagnostic.code === 'duplicate-resource') return ['Puppet::Resource::Catalog::DuplicateResourceError', text];
  if (/^(?:argument-mismatch|bad-argument)$/.test(diagnostic.code) && !diagnostic.related?.length)
    return ['ArgumentError', text];
  return [
    'Puppet::PreformattedError',
    `Evaluation Error: ${constructOf(diagnostic)}${text}${placeText(diagnostic.place)}`,
  ];
}
