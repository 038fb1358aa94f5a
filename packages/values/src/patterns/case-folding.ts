/** Unicode's full case folding, in which one letter may stand for several: `ß` for `ss`. */

const DOTLESS_I = 'ı';

export const fold = (character: string): string =>
  character === DOTLESS_I ? character : character.toLowerCase().toUpperCase().toLowerCase();

/** Where text that folds to `folded` ends, if it starts at `at`; else -1. */
export function endOfFolded(text: string, at: number, folded: string): number {
  for (let matched = 0; matched < folded.length;) {
    if (at >= text.length) return -1;
    const character = String.fromCodePoint(text.codePointAt(at)!);
    const part = fold(character);
    if (!folded.startsWith(part, matched)) return -1;
    matched += part.length;
    at += character.length;
  }
  return at;
}

let ligatures: string[] | undefined;

/** The letters that fold to more than one. All are in the basic plane. */
export const lettersThatExpand = (): readonly string[] =>
  (ligatures ??= Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter(
    (character) => fold(character).length > 1,
  ));
