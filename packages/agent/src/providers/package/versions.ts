// The order of versions, as deb-version(7) and rpm-version(7) define it, and Puppet's ranges over either.

export type VersionOrder = (a: string, b: string) => number;

export function compareNumbers(a: string, b: string): number {
  const difference = BigInt(a || '0') - BigInt(b || '0');
  return difference === 0n ? 0 : difference > 0n ? 1 : -1;
}

function splitVersion(text: string): { epoch: string | undefined; version: string; release: string | undefined } {
  const [, epoch, version = '', release] = /^(?:(\d+):)?(.*?)(?:-([^-]*))?$/s.exec(text) ?? [];
  return { epoch, version, release };
}

/** A tilde sorts before the end of the text, and letters before punctuation. */
function debianWeight(character: string | undefined): number {
  if (character === undefined) return 0;
  if (character === '~') return -1;
  return character.charCodeAt(0) + (/[a-z]/i.test(character) ? 0 : 256);
}

function compareDebianPart(a: string, b: string): number {
  const left = [...a.matchAll(/(\D*)(\d*)/g)];
  const right = [...b.matchAll(/(\D*)(\d*)/g)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [, leftText = '', leftNumber = ''] = left[index] ?? [];
    const [, rightText = '', rightNumber = ''] = right[index] ?? [];
    for (let at = 0; at < Math.max(leftText.length, rightText.length); at++) {
      const order = Math.sign(debianWeight(leftText[at]) - debianWeight(rightText[at]));
      if (order !== 0) return order;
    }
    const order = compareNumbers(leftNumber, rightNumber);
    if (order !== 0) return order;
  }
  return 0;
}

export const compareDebianVersions: VersionOrder = (a, b) => {
  const [left, right] = [splitVersion(a), splitVersion(b)];
  return (
    compareNumbers(left.epoch ?? '', right.epoch ?? '') ||
    compareDebianPart(left.version, right.version) ||
    compareDebianPart(left.release ?? '', right.release ?? '')
  );
};

const RPM_RANK = { tilde: 0, end: 1, caret: 2, letters: 3, digits: 4 };

function rpmRank(segment: string | undefined): number {
  if (segment === undefined) return RPM_RANK.end;
  if (segment === '~') return RPM_RANK.tilde;
  if (segment === '^') return RPM_RANK.caret;
  return /\d/.test(segment) ? RPM_RANK.digits : RPM_RANK.letters;
}

function compareRpmPart(a: string, b: string): number {
  const left = a.match(/\d+|[a-z]+|[~^]/gi) ?? [];
  const right = b.match(/\d+|[a-z]+|[~^]/gi) ?? [];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const rank = rpmRank(left[index]);
    if (rank !== rpmRank(right[index])) return Math.sign(rank - rpmRank(right[index]));
    const [x = '', y = ''] = [left[index], right[index]];
    const order = rank === RPM_RANK.digits ? compareNumbers(x, y) : Number(x > y) - Number(x < y);
    if (order !== 0) return order;
  }
  return 0;
}

/** An epoch or release that the `wanted` version leaves out matches any, as it does in a request to dnf. */
export const compareRpmVersions: VersionOrder = (installed, wanted) => {
  const [left, right] = [splitVersion(installed), splitVersion(wanted)];
  return (
    (right.epoch === undefined ? 0 : compareNumbers(left.epoch ?? '', right.epoch)) ||
    compareRpmPart(left.version, right.version) ||
    (right.release === undefined ? 0 : compareRpmPart(left.release ?? '', right.release))
  );
};

export const isRange = (wanted: string): boolean => /^[<>~=!]/.test(wanted);

/** RubyGems' `~> 1.2.3` allows what starts with 1.2. */
function sharesStem(version: string, bound: string): boolean {
  const numbers = (text: string): number[] => /^\d+(\.\d+)*/.exec(text)?.[0].split('.').map(Number) ?? [];
  const [own, stem] = [numbers(version), numbers(bound)];
  return stem.slice(0, Math.max(1, stem.length - 1)).every((number, at) => number === (own[at] ?? 0));
}

/** Whether a version is the one wanted, starts as `1.2.*` does, or lies in a range such as `>=1.2 <2` or `~> 1.2`. */
export function satisfies(version: string, wanted: string, compare: VersionOrder): boolean {
  if (/^[^*<>]*\*$/.test(wanted)) {
    return [version, version.replace(/^\d+:/, '')].some((text) => text.startsWith(wanted.slice(0, -1)));
  }
  if (!isRange(wanted)) return compare(version, wanted) === 0;
  return [...wanted.matchAll(/(~>|[<>!]?=|[<>])\s*([^\s,]+)/g)].every(([, operator = '', bound = '']) => {
    const order = compare(version, bound);
    if (operator === '~>') return order >= 0 && sharesStem(version, bound);
    return operator === '!=' ? order !== 0 : operator.includes('<=>'[Math.sign(order) + 1]!);
  });
}
