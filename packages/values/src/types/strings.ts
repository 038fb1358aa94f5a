/** String, Enum, Pattern and Regexp. */
import { Regexp } from '../rich/regexp.ts';
import { codePointLength, compareText, foldCase } from '../text/characters.ts';
import { flatten, type Value } from '../value.ts';
import { Bounds } from './bounds.ts';
import { DataType } from './data-type.ts';
import { sizeParameters } from './numbers.ts';
import { badParameter, countedParameters, stringParameter } from './parameters.ts';

function lengthsOf(texts: readonly string[]): Bounds {
  return texts.map((text) => new Bounds(codePointLength(text))).reduce((all, length) => all.span(length));
}

/** The strings that a type admits, if it lists them. */
function listedValues(type: DataType): readonly string[] | undefined {
  if (type instanceof StringType) return type.value === undefined ? undefined : [type.value];
  return type instanceof EnumType && type.values.length > 0 ? type.values : undefined;
}

export const isStringType = (type: DataType): boolean =>
  type instanceof StringType || type instanceof EnumType || type instanceof PatternType;

export class StringType extends DataType<string> {
  readonly name = 'String';

  /** `value` is set in the type inferred from a string, which no manifest can write and which prints as `String`. */
  constructor(
    readonly size?: Bounds,
    readonly value?: string,
  ) {
    super();
  }

  static exactly(value: string): StringType {
    return new StringType(undefined, value);
  }

  isInstance(value: Value): boolean {
    if (typeof value !== 'string') return false;
    const { size } = this;
    if (!size) return this.value === undefined || this.value === value;
    // A code point takes one or two units, which mostly settles it without counting.
    if (value.length <= size.max && (value.length + 1) >>> 1 >= size.min) return true;
    return size.includes(codePointLength(value));
  }

  accepts(other: DataType): boolean {
    if (!isStringType(other)) return false;
    const values = listedValues(other);
    if (values) return values.every((value) => this.isInstance(value));
    if (this.value !== undefined) return false;
    return !this.size || this.size.covers((other instanceof StringType && other.size) || Bounds.ANY_SIZE);
  }

  override get parameters(): readonly Value[] {
    return this.size?.toParameters() ?? [];
  }

  override get identity(): string {
    return this.value === undefined ? super.identity : `String=${this.value.length}:${this.value}`;
  }

  override parameterize(args: readonly Value[]): DataType {
    return new StringType(sizeParameters(this, countedParameters(this, args, 1, 2)));
  }

  override generalize(): DataType {
    return STRING;
  }

  override get iterates(): DataType {
    return CHARACTER;
  }
}

export class EnumType<Member extends string = string> extends DataType<Member> {
  readonly name = 'Enum';
  readonly values: readonly string[];
  private readonly members: ReadonlySet<string>;

  constructor(
    values: readonly Member[],
    readonly ignoresCase = false,
  ) {
    super();
    this.values = [...new Set(values)].sort(compareText);
    this.members = new Set(ignoresCase ? values.map(foldCase) : values);
  }

  isInstance(value: Value): boolean {
    return typeof value === 'string' && this.members.has(this.ignoresCase ? foldCase(value) : value);
  }

  accepts(other: DataType): boolean {
    if (this.values.length === 0) return isStringType(other);
    if (other instanceof EnumType && other.ignoresCase && !this.ignoresCase) return false;
    return listedValues(other)?.every((value) => this.isInstance(value)) ?? false;
  }

  override get parameters(): readonly Value[] {
    return this.ignoresCase ? [...this.values, true] : this.values;
  }

  override parameterize(args: readonly Value[]): DataType {
    const given = flatten(args);
    const ignoresCase = typeof given.at(-1) === 'boolean' && given.pop() === true;
    const values = countedParameters(this, given, 1, Infinity).map((value) => stringParameter(this, value));
    return new EnumType(values, ignoresCase);
  }

  override generalize(): DataType {
    return this.values.length === 0 ? STRING : new StringType(lengthsOf(this.values));
  }

  override get iterates(): DataType {
    return CHARACTER;
  }
}

export class PatternType extends DataType<string> {
  readonly name = 'Pattern';
  readonly patterns: readonly Regexp[];

  constructor(patterns: readonly Regexp[]) {
    super();
    this.patterns = [...new Map(patterns.map((pattern) => [pattern.source, pattern])).values()];
  }

  isInstance(value: Value): boolean {
    if (typeof value !== 'string') return false;
    for (const pattern of this.patterns) if (pattern.test(value)) return true;
    return this.patterns.length === 0;
  }

  accepts(other: DataType): boolean {
    if (this.patterns.length === 0) return isStringType(other);
    return listedValues(other)?.every((value) => this.isInstance(value)) ?? other.identity === this.identity;
  }

  override get parameters(): readonly Value[] {
    return this.patterns;
  }

  override get identity(): string {
    return `Pattern${JSON.stringify(this.patterns.map(({ source }) => source).sort())}`;
  }

  override parameterize(args: readonly Value[]): DataType {
    const patterns = countedParameters(this, args, 1, Infinity).flatMap((given) => {
      if (given instanceof PatternType) return given.patterns;
      return given instanceof RegexpType ? (given.pattern ?? Regexp.of('')) : regexpParameter(this, given);
    });
    return new PatternType(patterns);
  }
}

function regexpParameter(type: DataType, given: Value): Regexp {
  if (given instanceof Regexp) return given;
  if (typeof given === 'string') return Regexp.of(given);
  throw badParameter(type, 'a String or a Regexp', given);
}

export class RegexpType extends DataType<Regexp> {
  readonly name = 'Regexp';

  constructor(readonly pattern?: Regexp) {
    super();
  }

  isInstance(value: Value): boolean {
    return value instanceof Regexp && (!this.pattern || this.pattern.source === value.source);
  }

  accepts(other: DataType): boolean {
    return other instanceof RegexpType && (!this.pattern || this.pattern.source === other.pattern?.source);
  }

  override get parameters(): readonly Value[] {
    return this.pattern ? [this.pattern] : [];
  }

  override parameterize(args: readonly Value[]): DataType {
    return new RegexpType(regexpParameter(this, countedParameters(this, args, 1)[0]!));
  }
}

export const STRING = new StringType();
export const NON_EMPTY_STRING = new StringType(new Bounds(1, Infinity));
export const CHARACTER = new StringType(new Bounds(1));
export const REGEXP = new RegexpType();
