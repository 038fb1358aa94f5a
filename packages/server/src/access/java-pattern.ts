import { messageOf, problem, Regexp } from '@bunraku/values';

/** Java and Ruby agree on patterns, for text without line ends, but for quoting, a few classes and flags, and named groups. */
const MEANS_OTHERWISE = /\\[QEhHRvVG]|\[:\^?\w+:\]|\(\?[a-zA-Z-]*[smduU]|\(\?<[a-zA-Z]/;

/** A regular expression of `auth.conf`, which Puppet Server reads as Java's. */
export function javaPattern(source: string): Regexp {
  const [construct] = MEANS_OTHERWISE.exec(source.replaceAll(/\\[\\([]/g, '_')) ?? [];
  if (construct) throw problem('bad-auth-conf', `'${construct}' in the pattern ${source} is not supported`);
  try {
    return Regexp.of(source);
  } catch (error) {
    throw problem('bad-auth-conf', `the pattern ${source} is invalid: ${messageOf(error)}`);
  }
}

export const groupsIn = (source: string): number => Regexp.of(`|${source}`).match('')!.length - 1;

/** Text that every match starts the subject with; empty if that cannot be told. */
export function literalLead(source: string): string {
  let outer = source.replaceAll(/\\.|\[(?:\\.|[^\]])*\]/g, '_');
  for (let before; before !== outer;) [before, outer] = [outer, outer.replaceAll(/\([^()]*\)/g, '_')];
  if (outer.includes('|')) return '';
  const [, lead = ''] = /^\^((?:(?:[\w/-]|\\[./-])(?![*?{]))*)/.exec(source) ?? [];
  return lead.replaceAll('\\', '');
}
