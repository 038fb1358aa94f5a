const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

function translate(token: string): string {
  if (token === '*') return '.*';
  if (token === '?') return '.';
  if (token.length === 1 || token.startsWith('\\')) return escaped([...token].at(-1)!);
  if (!token.startsWith('[')) return token;
  const [, negation, members = ''] = /^\[([!^]?)(.*)\]$/s.exec(token) ?? [];
  const point = (character: string): string => `\\u{${character.codePointAt(0)!.toString(16)}}`;
  const ranges = Array.from(members.matchAll(/\\?(.)(?:-\\?(.))?/gsu), ([, low = '', high = low]) =>
    low <= high ? `${point(low)}-${point(high)}` : point(low) + point(high),
  );
  return `[${negation ? '^' : ''}${ranges.join('')}]`;
}

export const hasWildcards = (text: string): boolean => /[*?[]/.test(text);

/** Tests a name against shell patterns with `*`, `?` and `[…]`. A leading dot is an ordinary character. */
export function wildcardMatcher(patterns: readonly string[]): (name: string) => boolean {
  const sources = patterns.map((pattern) =>
    pattern.replace(/\*+/g, '*').replace(/\\.|\[(?:\\.|[^\]\\])*\]|./gsu, translate),
  );
  const expressions = sources.map((source) => new RegExp(`^${source}$`, 'su'));
  return (name) => expressions.some((expression) => expression.test(name));
}
