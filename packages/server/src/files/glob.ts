/** Shell patterns, matched against one name. Stars are not made into a regexp, which a client could make backtrack. */
export function globMatcher(pattern: string): (name: string) => boolean {
  const tokens = pattern.match(/\[[!^]?[^\]]+\]|\\?./gsu) ?? [];
  const tests = tokens.map((token) => {
    if (token === '*') return undefined;
    if (token === '?') return () => true;
    if (!/^\[.+\]$/s.test(token)) return (character: string) => character === token.replace(/^\\(?=.)/s, '');
    const negated = /^\[[!^]./s.test(token);
    const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
    return (character: string) =>
      negated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
  });
  return (name) => {
    // As in a shell, a leading dot is matched only by a dot.
    if (name.startsWith('.') && !/^\\?\./.test(pattern)) return false;
    const characters = [...name];
    let reached = [true, ...characters.map(() => false)];
    for (const test of tests) {
      const before = reached;
      const first = before.indexOf(true);
      if (first === -1) return false;
      reached = before.map((_, at) => (test ? at > 0 && before[at - 1]! && test(characters[at - 1]!) : at >= first));
    }
    return reached.at(-1)!;
  };
}
