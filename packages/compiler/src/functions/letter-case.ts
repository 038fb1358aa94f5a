/** Ruby's changes of case, where they are not JavaScript's. */

/** Ruby has no rule for a sigma that ends a word. */
export const lowerCase = (text: string): string => text.replaceAll('Σ', 'σ').toLowerCase();

/** The letters that exist only to begin a word: the Latin digraphs, and Greek with an iota below. */
const TITLE_LETTERS = 'ǅǈǋǲᾈᾉᾊᾋᾌᾍᾎᾏᾘᾙᾚᾛᾜᾝᾞᾟᾨᾩᾪᾫᾬᾭᾮᾯᾼῌῼ';
const IOTA_BELOW = '\u0345';

function titleCase(letter: string): string {
  if (letter < '\x80') return letter.toUpperCase();
  const lower = letter.toLowerCase();
  const special = Array.from(TITLE_LETTERS).find((title) => title.toLowerCase() === lower);
  if (special) return special;
  // Georgian has capitals only for whole words.
  if (/[\u10d0-\u10ff]/.test(lower)) return lower;
  const upper = letter.toUpperCase();
  if (letter !== IOTA_BELOW && letter.normalize('NFD').endsWith(IOTA_BELOW)) return upper.slice(0, -1) + IOTA_BELOW;
  const [initial = '', ...rest] = upper;
  return letter === 'ŉ' ? upper : initial + lowerCase(rest.join(''));
}

export function capitalized(text: string): string {
  const [first = ''] = text;
  return titleCase(first) + lowerCase(text.slice(first.length));
}
