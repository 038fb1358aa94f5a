// The order of versions for RubyGems, for Python (PEP 440) and for Alpine (apk-package(5)).
import type { VersionOrder } from './versions.ts';

/** Compared from the left. A number is greater than a word, and `filler` stands for the parts that one lacks. */
type Key = readonly (number | string)[];

function compareKeys(left: Key, right: Key, filler: number | string = 0): number {
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const [a, b] = [left[at] ?? filler, right[at] ?? filler];
    if (typeof a !== typeof b) return typeof a === 'number' ? 1 : -1;
    if (a !== b) return a < b ? -1 : 1;
  }
  return 0;
}

const partsOf = (text: string): Key =>
  (text.match(/\d+|[a-z]+/gi) ?? []).map((part) => (/\d/.test(part) ? Number(part) : part));

export const isGemPrerelease = (version: string): boolean => /[a-z-]/i.test(version);

/** Zeros before the first word do not count, so that 1.0.a is 1.a. */
const gemKey = (version: string): Key =>
  partsOf(version.replaceAll('-', '.pre.').replace(/^([\d.]*?)(?:\.0+)*\.?(?=[a-z])/i, '$1.'));

export const compareGemVersions: VersionOrder = (a, b) => compareKeys(gemKey(a), gemKey(b));

const PYTHON_VERSION =
  /^v?(?:(\d+)!)?(\d+(?:\.\d+)*)(?:[-_.]?(a|b|c|rc|alpha|beta|pre|preview)[-_.]?(\d*))?(?:-(\d+)|[-_.]?(?:post|rev|r)[-_.]?(\d*))?(?:[-_.]?dev[-_.]?(\d*))?(?:\+(.+))?$/;

export function isPythonPrerelease(version: string): boolean {
  const match = PYTHON_VERSION.exec(version.toLowerCase());
  return (match?.[3] ?? match?.[7]) !== undefined;
}

/** The epoch and release, the stage, and the local part. A version outside the standard is older than all others. */
function pythonKeys(version: string): [Key, Key, Key] {
  const match = PYTHON_VERSION.exec(version.toLowerCase());
  if (!match) return [[-1, ...partsOf(version)], [], []];
  const [, epoch = 0, release = '', stage, number = 0, shortPost, post = shortPost, development, local] = match;
  const isOnlyDevelopment = development !== undefined && post === undefined;
  const rank = stage === undefined ? (isOnlyDevelopment ? 0 : 4) : 'ab'.indexOf(stage[0]!) + 1 || 3;
  return [
    [Number(epoch), ...partsOf(release)],
    [rank, Number(number), Number(post ?? -1), Number(development ?? Infinity)],
    local?.split(/[-_.]/).map((part) => (/^\d+$/.test(part) ? Number(part) : part)) ?? [],
  ];
}

export const comparePythonVersions: VersionOrder = (a, b) => {
  const [left, right] = [pythonKeys(a), pythonKeys(b)];
  return compareKeys(left[0], right[0]) || compareKeys(left[1], right[1]) || compareKeys(left[2], right[2], '');
};

/** What may follow a part of an Alpine version, from the oldest. */
const ALPINE_MARKS = [
  '_alpha',
  '_beta',
  '_pre',
  '_rc',
  '',
  '-r',
  '~',
  '_cvs',
  '_svn',
  '_git',
  '_hg',
  '_p',
  'letter',
  '.',
];

function alpineKey(version: string): Key {
  const tokens = [...`.${version}`.matchAll(/(\.|-r|_[a-z]+)(\d*)|~(\w+)|([a-z])/g)];
  const key = tokens.flatMap(([, mark, digits = '', hash, letter], at) => [
    ALPINE_MARKS.indexOf(mark ?? (letter ? 'letter' : '~')),
    // After a dot, a leading zero makes a fraction.
    hash ?? letter ?? (mark === '.' && at > 0 && digits.startsWith('0') ? digits : Number(digits || -1)),
  ]);
  return [...key, ALPINE_MARKS.indexOf('')];
}

export const compareAlpineVersions: VersionOrder = (a, b) => compareKeys(alpineKey(a), alpineKey(b));
