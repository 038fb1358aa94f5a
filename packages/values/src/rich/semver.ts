import { compareText } from '../text/characters.ts';
import { RichValue, type Value } from '../value.ts';

export const QUALIFIER = '[0-9A-Za-z-]+(?:\\.[0-9A-Za-z-]+)*';

const VERSION = new RegExp(
  `^(0|[1-9]\\d*)\\.(0|[1-9]\\d*)\\.(0|[1-9]\\d*)(?:-(${QUALIFIER}))?(?:\\+(${QUALIFIER}))?\\n?$`,
);

function compareIdentifiers(left: string, right: string): number {
  const [isLeftNumber, isRightNumber] = [/^\d+$/.test(left), /^\d+$/.test(right)];
  if (isLeftNumber && isRightNumber) return Number(BigInt(left) - BigInt(right));
  return isLeftNumber ? -1 : isRightNumber ? 1 : compareText(left, right);
}

function comparePrereleases(left: string | undefined, right: string | undefined): number {
  if (left === undefined || right === undefined) return Number(left === undefined) - Number(right === undefined);
  const [mine, theirs] = [left.split('.'), right.split('.')];
  const orders = mine.slice(0, theirs.length).map((part, index) => compareIdentifiers(part, theirs[index]!));
  return orders.find((order) => order !== 0) ?? mine.length - theirs.length;
}

/** A version as semver.org defines it. */
export class SemVer extends RichValue {
  constructor(
    readonly major: number,
    readonly minor: number,
    readonly patch: number,
    readonly prerelease?: string,
    readonly build?: string,
  ) {
    super();
  }

  /** Undefined for text that is not a version. */
  static parse(text: string): SemVer | undefined {
    const [, major, minor, patch, prerelease, build] = VERSION.exec(text) ?? [];
    if (major === undefined || /(?:^|\.)0\d+(?:\.|$)/.test(prerelease ?? '')) return undefined;
    return new SemVer(Number(major), Number(minor), Number(patch), prerelease, build);
  }

  get typeName(): string {
    return 'SemVer';
  }

  get identity(): string {
    return this.toString();
  }

  /** The order of the numbers alone. */
  compareRelease(other: SemVer): number {
    return this.major - other.major || this.minor - other.minor || this.patch - other.patch;
  }

  order(other: SemVer): number {
    return Math.sign(this.compareRelease(other) || comparePrereleases(this.prerelease, other.prerelease));
  }

  override compareTo(other: Value): number | undefined {
    return other instanceof SemVer ? this.order(other) : undefined;
  }

  toString(): string {
    const { major, minor, patch, prerelease, build } = this;
    return `${major}.${minor}.${patch}${prerelease ? `-${prerelease}` : ''}${build ? `+${build}` : ''}`;
  }
}
