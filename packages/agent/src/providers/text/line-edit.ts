// What `file_line` does to a file's text.
import { problem, type Regexp } from '@bunraku/values';
import { joinLines, splitLines, terminated, withoutEnding } from './lines.ts';

export interface LineRule {
  readonly path: string;
  readonly line: string | undefined;
  readonly match: Regexp | undefined;
  readonly after: Regexp | undefined;
  readonly multiple: boolean;
  readonly replace: boolean;
  /** Whether lines that `match` finds are replaced although the line is already there. */
  readonly replaceAll: boolean;
  readonly appendOnNoMatch: boolean;
  readonly matchForAbsence: boolean;
}

/** A pattern sees the line's ending, as it does in Ruby; `$` is also allowed to match before a CRLF. */
const finds = (pattern: Regexp | undefined, line: string): boolean =>
  pattern !== undefined && (pattern.test(line) || (line.endsWith('\r\n') && pattern.test(withoutEnding(line))));

const isTheLine = (rule: LineRule, line: string): boolean => withoutEnding(line) === rule.line;

const otherMatches = (rule: LineRule, lines: readonly string[]): string[] =>
  lines.filter((line) => finds(rule.match, line) && !isTheLine(rule, line));

function refuseAmbiguity(rule: LineRule, pattern: Regexp | undefined, count: number): void {
  if (count <= 1 || rule.multiple) return;
  throw problem('ambiguous-line', `More than one line in file '${rule.path}' matches pattern '${pattern?.source}'`, {
    hint: 'Narrow the pattern, or set multiple => true.',
  });
}

export function needsLine(text: string, rule: LineRule): boolean {
  const lines = splitLines(text);
  const found = lines.some((line) => isTheLine(rule, line));
  if (!rule.match) return !found;
  if (otherMatches(rule, lines).length === 0) return !found && rule.appendOnNoMatch;
  return rule.replaceAll || (!found && rule.replace);
}

export function withLine(text: string, rule: LineRule): string {
  const lines = splitLines(text).map(terminated);
  const wanted = terminated(rule.line ?? '');
  const replaced = otherMatches(rule, lines).length;
  if (replaced > 0) {
    refuseAmbiguity(rule, rule.match, replaced);
    return joinLines(
      lines.map((line) => (finds(rule.match, line) ? wanted : line)),
      text,
    );
  }
  const anchors = lines.flatMap((line, index) => (finds(rule.after, line) ? [index] : []));
  if (anchors.length === 0) return joinLines([...lines, wanted], text);
  // Beside `match`, `after` is only a fallback, and its first line is taken without complaint.
  if (!rule.match) refuseAmbiguity(rule, rule.after, anchors.length);
  const places = new Set(rule.match ? anchors.slice(0, 1) : anchors);
  return joinLines(
    lines.flatMap((line, index) => (places.has(index) ? [line, wanted] : [line])),
    text,
  );
}

const isUnwanted = (rule: LineRule, line: string): boolean =>
  rule.matchForAbsence && rule.match ? finds(rule.match, line) : isTheLine(rule, line);

export const hasUnwantedLine = (text: string, rule: LineRule): boolean =>
  splitLines(text).some((line) => isUnwanted(rule, line));

export function withoutLine(text: string, rule: LineRule): string {
  const lines = splitLines(text);
  const kept = lines.filter((line) => !isUnwanted(rule, line));
  if (rule.matchForAbsence && rule.match) refuseAmbiguity(rule, rule.match, lines.length - kept.length);
  return joinLines(kept, text);
}
