import { problem } from '../diagnostics/diagnostic.ts';
import { RichValue, type Value } from '../value.ts';
import { QUALIFIER, SemVer } from './semver.ts';

interface Limit {
  readonly version: SemVer;
  readonly isExcluded: boolean;
}

/** An absent limit leaves that end open. */
interface Interval {
  readonly low?: Limit | undefined;
  readonly high?: Limit | undefined;
}

const PART = '([xX*]|0|[1-9]\\d*)';
const COMPARATOR = new RegExp(
  `^([<>=~^]|<=|>=|~>|~=)?${PART}(?:\\.${PART}(?:\\.${PART}(?:-(${QUALIFIER}))?(?:\\+(${QUALIFIER}))?)?)?$`,
);

const including = (version: SemVer): Limit => ({ version, isExcluded: false });
const excluding = (version: SemVer): Limit => ({ version, isExcluded: true });

/** Whether `inner` is at least as tight as `outer`. `inwards` is 1 for lower limits and -1 for upper ones. */
function isWithin(inner: Limit | undefined, outer: Limit | undefined, inwards: number): boolean {
  if (!inner || !outer) return !outer;
  const order = inner.version.order(outer.version) * inwards;
  return order > 0 || (order === 0 && (inner.isExcluded || !outer.isExcluded));
}

const covers = (outer: Interval, inner: Interval): boolean =>
  isWithin(inner.low, outer.low, 1) && isWithin(inner.high, outer.high, -1);

const intersect = (left: Interval, right: Interval): Interval => ({
  low: isWithin(left.low, right.low, 1) ? left.low : right.low,
  high: isWithin(left.high, right.high, -1) ? left.high : right.high,
});

/** One comparator such as `>=1.2`, `~1.2.3` or `1.x`. `padsWithZeros` reads `<=1.2` as `<=1.2.0`. */
function readComparator(text: string, padsWithZeros = false): Interval | undefined {
  const match = COMPARATOR.exec(text);
  if (!match) return undefined;
  const [major, minor, patch] = match.slice(2, 5).map((part) => (/^\d/.test(part ?? '') ? Number(part) : undefined));
  const first = new SemVer(major ?? 0, minor ?? 0, patch ?? 0, match[5], match[6]);
  const isExact = padsWithZeros || (major !== undefined && minor !== undefined && patch !== undefined);
  const nextMajor = new SemVer(first.major + 1, 0, 0);
  const next = minor === undefined ? nextMajor : new SemVer(first.major, minor + 1, 0);
  const operator = match[1] ?? '=';
  if (operator === '>=') return { low: including(first) };
  if (operator === '<') return { high: excluding(first) };
  if (major === undefined) return operator === '>' ? { high: excluding(first) } : {};
  if (operator === '>') return { low: isExact ? excluding(first) : including(next) };
  if (operator === '<=') return { high: isExact ? including(first) : excluding(next) };
  if (operator === '=' && isExact) return { low: including(first), high: including(first) };
  return { low: including(first), high: excluding(operator === '^' && major > 0 ? nextMajor : next) };
}

function readInterval(text: string): Interval | undefined {
  const [, from, to] = /^(\S+)\s+-\s+(\S+)$/.exec(text) ?? [];
  const parts = from
    ? [readComparator(`>=${from}`), readComparator(`<=${to}`, true)]
    : text.split(/\s+/).map((comparator) => readComparator(comparator));
  return parts.every((part) => part !== undefined) ? parts.reduce(intersect) : undefined;
}

/** A set of versions in npm's notation. */
export class SemVerRange extends RichValue {
  private constructor(
    private readonly text: string,
    private readonly intervals: readonly Interval[],
  ) {
    super();
  }

  static parse(text: string): SemVerRange {
    const alternatives = text.replace(/([><=~^])(?:\s+|\s*v)/g, '$1').split(/\s*\|\|\s*/);
    const intervals = text === '' ? [{}] : alternatives.map((alternative) => readInterval(alternative.trimEnd()));
    if (intervals.every((interval) => interval !== undefined)) return new SemVerRange(text || '*', intervals);
    throw problem('invalid-conversion', `Unparsable version range: '${text}'`);
  }

  /** Puppet words such a range with its ends swapped, which then reads back as empty; here they are in order. */
  static between(min: SemVer | undefined, max: SemVer | undefined, excludesMax = false): SemVerRange {
    if (min && max && !excludesMax) return SemVerRange.parse(`${min.toString()} - ${max.toString()}`);
    const ends = [min && `>=${min.toString()}`, max && `${excludesMax ? '<' : '<='}${max.toString()}`];
    return SemVerRange.parse(ends.filter(Boolean).join(' '));
  }

  get typeName(): string {
    return 'SemVerRange';
  }

  get identity(): string {
    const show = (limit: Limit | undefined): string => `${limit?.version.toString()}${limit?.isExcluded ? '!' : ''}`;
    return this.intervals.map(({ low, high }) => `${show(low)}..${show(high)}`).join();
  }

  /** Takes a SemVer or its text. A prerelease is included only if a limit names a prerelease of the same version. */
  includes(value: Value): boolean {
    const version = typeof value === 'string' ? SemVer.parse(value) : value;
    if (!(version instanceof SemVer)) return false;
    return this.intervals.some((interval) => {
      const limits = [interval.low, interval.high].flatMap((limit) => limit?.version ?? []);
      const admitsPrerelease =
        limits.length === 0 || limits.some((limit) => limit.prerelease && limit.compareRelease(version) === 0);
      const point = { low: including(version), high: including(version) };
      return covers(interval, point) && (!version.prerelease || admitsPrerelease);
    });
  }

  covers(other: SemVerRange): boolean {
    return other.intervals.every((inner) => this.intervals.some((outer) => covers(outer, inner)));
  }

  toString(): string {
    return this.text;
  }

  /** With every shorthand spelt out, as Ruby inspects a range. */
  toComparators(): string {
    const show = (sign: string, limit: Limit | undefined): string =>
      limit ? `${sign}${limit.isExcluded ? '' : '='}${limit.version.toString()}` : '';
    const alternatives = this.intervals.map(({ low, high }) => {
      if (low && high && low.version.order(high.version) === 0) return low.version.toString();
      return `${show('>', low)} ${show('<', high)}`.trim() || '*';
    });
    return alternatives.join(' || ');
  }
}
