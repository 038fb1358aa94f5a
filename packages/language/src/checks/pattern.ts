const TOKENS = /\\[^]|\(\?#[^)]*\)|\[:\^?\w+:\]|\[\^?\]?|\(\??|[^]/gu;
const EXTENDED_MODE = /\(\?[a-z]*x/;

const isPlain = (token: string | undefined): token is string => token !== undefined && /^[^-\\[\]&]$/u.test(token);

/**
 * Puppet refuses a file with a broken regular expression even where it would never be used. This finds the faults
 * of structure, which need no engine; any other is found when the expression is evaluated.
 */
export function patternFault(pattern: string): string | undefined {
  // Comments may hold anything.
  if (EXTENDED_MODE.test(pattern)) return undefined;
  const tokens = pattern.match(TOKENS) ?? [];
  let groups = 0;
  let classes = 0;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (token.startsWith('[') && !token.endsWith(':]')) classes++;
    else if (classes > 0) {
      if (token === ']') classes--;
      const isRange = token === '-' && isPlain(before) && isPlain(after) && !/^[-\\]/.test(tokens[index - 2]!);
      if (isRange && before.codePointAt(0)! > after.codePointAt(0)!) return `the range ${before}-${after} is empty`;
    } else if (token === '(?' && !/^[-:=!<>'~(a-z]$/.test(after ?? '')) return "'(?' is followed by no known option";
    else if (token === '(' || token === '(?') groups++;
    else if (token === ')' && --groups < 0) return "a ')' has no '('";
    else if ('*+?'.includes(token) && (before === undefined || before === '(' || before === '|')) {
      return `'${token}' has nothing to repeat`;
    }
  }
  if (classes > 0) return "a '[' is not closed";
  return groups > 0 ? "a '(' is not closed" : undefined;
}
