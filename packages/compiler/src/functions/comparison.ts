import { compareText, foldCase, T } from '@bunraku/values';
import { defineFunction, optional, signature } from '../runtime/define.ts';
import { rubyCompare } from '../runtime/ruby-order.ts';

const ORDER = T.integerBetween(-1, 1);

const compare = defineFunction('compare', {
  doc: '-1, 0 or 1 as the first argument is less than, equal to or greater than the second. Strings ignore case unless the third is false.',
  signatures: [
    signature([T.string, T.string, optional(T.boolean)], ORDER, (_call, left, right, ignoreCase) =>
      ignoreCase === false ? compareText(left, right) : compareText(foldCase(left), foldCase(right)),
    ),
    ...[T.variant(T.numeric, T.timestamp), T.variant(T.numeric, T.timespan), T.semVer].map((type) =>
      signature([type, type], ORDER, (_call, left, right) => rubyCompare(left, right)),
    ),
  ],
});

const VERSION_PART = /[-.]|\d+|[^-.\d]+/g;
const PLAIN_NUMBER = /^[1-9]/;

/** Puppet decides on the first parts that differ, even if they differ only in case. */
function compareParts(left: string, right: string): number {
  for (const separator of ['-', '.']) {
    if (left === separator) return -1;
    if (right === separator) return 1;
  }
  // A number with a leading zero is compared as text, so 1.09 is below 1.1.
  if (PLAIN_NUMBER.test(left) && PLAIN_NUMBER.test(right))
    return Math.sign(left.length - right.length) || compareText(left, right);
  return compareText(left.toUpperCase(), right.toUpperCase());
}

function compareVersions(left: string, right: string): number {
  const [leftParts, rightParts] = [left.match(VERSION_PART) ?? [], right.match(VERSION_PART) ?? []];
  for (const [index, part] of leftParts.entries()) {
    const other = rightParts[index];
    if (other !== undefined && other !== part) return compareParts(part, other);
  }
  return compareText(left, right);
}

/** As in Puppet, the zero of `1.10` goes too. */
const withoutTrailingZeros = (version: string): string =>
  version.replace(/-+$/, '').replace(/^([^-]*?)[.0]+(?=-|$)/, '$1');

const versioncmp = defineFunction('versioncmp', {
  doc: '-1, 0 or 1 as the first version is older than, the same as or newer than the second. With `true`, trailing zeros are ignored.',
  isPure: true,
  signatures: [
    signature([T.string, T.string, optional(T.boolean)], ORDER, (_call, left, right, ignoreZeros) =>
      ignoreZeros
        ? compareVersions(withoutTrailingZeros(left), withoutTrailingZeros(right))
        : compareVersions(left, right),
    ),
  ],
});

export const comparisonFunctions = [compare, versioncmp];
