import { problem } from '@bunraku/values';

const OCTAL = /^0?[0-7]{1,4}$/;
const SYMBOLIC = /^[ugoa]*[-=+][-=+rstwxXugo]*(,[ugoa]*[-=+][-=+rstwxXugo]*)*$/;
const SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };
const PERMISSIONS: Readonly<Record<string, number>> = { r: 4, w: 2, x: 1 };
const SET_ID: Readonly<Record<string, number>> = { u: 0o4000, g: 0o2000 };
const STICKY = 0o1000;

export const isMode = (text: string): boolean => OCTAL.test(text) || SYMBOLIC.test(text);

/** Puppet accepts such a mode, and then fails each file that it is set on. */
export const misusesX = (mode: string): boolean => /[-=][a-z]*X/.test(mode);

export const formatMode = (mode: number): string => (mode & 0o7777).toString(8).padStart(4, '0');

function applyClause(clause: string, start: number, searchable: boolean): number {
  const [, whom = '', actions = ''] = /^([ugoa]*)(.*)$/.exec(clause)!;
  let mode = start;
  for (const who of new Set((whom || 'a').replaceAll('a', 'ugo'))) {
    const shift = SHIFTS[who]!;
    for (const [, operator, letters = ''] of actions.matchAll(/([-=+])([^-=+]*)/g)) {
      let bits = 0;
      for (const letter of letters) {
        if (letter === 's' || letter === 't') bits |= (letter === 's' ? SET_ID[who] : undefined) ?? STICKY;
        else if (letter === 'X') bits |= Number(searchable) << shift;
        else bits |= (PERMISSIONS[letter] ?? (start >> SHIFTS[letter]!) & 7) << shift;
      }
      // Unlike chmod, Puppet's `=` leaves the set-id and sticky bits as they are.
      if (operator === '=') mode &= ~(7 << shift);
      mode = operator === '-' ? mode & ~bits : mode | bits;
    }
  }
  return mode;
}

/** The permissions that `mode` asks of a file that has `current`. A directory that may be read may also be searched. */
export function resolveMode(mode: string, current: number, isDirectory: boolean): number {
  if (OCTAL.test(mode)) {
    const bits = Number.parseInt(mode, 8);
    return isDirectory ? bits | ((bits & 0o444) >> 2) : bits;
  }
  if (misusesX(mode)) throw problem('invalid-mode', `X only works with the '+' operator, in the mode "${mode}"`);
  const searchable = isDirectory || (current & 0o111) !== 0;
  return mode.split(',').reduce((bits, clause) => applyClause(clause, bits, searchable), current & 0o7777);
}
