/** How values that are more than data reach a module's Ruby and come back. `crossing.rb` has the same tags. */
import { plainCodec, plainDataKey, Tagged, type RichCodec } from '@bunraku/ruby';
import {
  Binary,
  binaryStringOf,
  builtinType,
  Callable,
  ClassType,
  DataType,
  DEFAULT,
  Deferred,
  Hash,
  isArray,
  problem,
  Regexp,
  ResourceType,
  RichValue,
  Sensitive,
  textOf,
  type Value,
} from '@bunraku/values';
import { LookupContext } from '../hiera/lookup-context.ts';
import { CodeSource } from './code-source.ts';
import { Frozen } from './frozen-values.ts';
import { Kept } from './large-values.ts';
import { sha256 } from './ruby-files.ts';

/** A Ruby object with no counterpart, such as a Symbol or an IPAddr. Manifests can only print it or pass it on. */
class RubyObject extends RichValue {
  constructor(
    readonly tagged: Tagged,
    private readonly text: string,
  ) {
    super();
  }

  get typeName(): string {
    return 'Runtime';
  }

  get identity(): string {
    return this.tagged.identity;
  }

  override get losesItsType(): boolean {
    return this.tagged.tag !== 'symbol';
  }

  toString(): string {
    return this.text;
  }
}

class RubyBlock extends Callable {
  readonly minArguments: number;
  readonly maxArguments: number;

  constructor(
    readonly tagged: Tagged,
    arity: number,
    readonly invoke: (args: readonly Value[]) => Value,
  ) {
    super();
    this.minArguments = arity < 0 ? -arity - 1 : arity;
    this.maxArguments = arity < 0 ? Infinity : arity;
  }
}

/** Within a change in place: a member that was already a part of the value. */
export class PartNumber extends Tagged {
  constructor(readonly number: number) {
    super('part', [number]);
  }
}

/** The result of a Hiera backend that has no value. */
export const NO_SUCH_KEY: Value = new Tagged('no_such_key', []);

/** Handles count on from compile to compile, so that one which Ruby kept is never taken for a newer one. */
let lastHandle = 0;

export interface CrossingContext {
  callBlock(block: Tagged, args: readonly Value[]): Value;
  parseType(text: string): DataType;
  takeBack(frozen: number): Value;
}

/** The codec of one compile, and the objects that Ruby holds by handle during it. */
export class Crossing implements RichCodec {
  private readonly held = new Map<number, object>();
  private readonly lastingHandles = new Map<object, number>();
  /** The code that Ruby has been told of, by number. */
  readonly sources = new Map<number, CodeSource>();

  constructor(private readonly context: CrossingContext) {}

  hold(object: object): number {
    this.held.set(++lastHandle, object);
    return lastHandle;
  }

  /** The same handle each time. */
  holdOnce(object: object): number {
    if (!this.lastingHandles.has(object)) this.lastingHandles.set(object, this.hold(object));
    return this.lastingHandles.get(object)!;
  }

  heldAs<Held>(handle: Value | undefined): Held {
    const held = this.held.get(handle as number);
    if (held) return held as Held;
    throw problem('ruby-error', 'Ruby code used a scope, resource or value that it kept from an earlier compile');
  }

  encode(value: RichValue): Tagged | string {
    if (value instanceof CodeSource) {
      this.sources.set(value.number, value);
      return String(value.number);
    }
    if (value instanceof Frozen) return new Tagged('frozen', [value.number, value.isOriginal]);
    if (value instanceof Kept) return new Tagged('kept', [value.number]);
    if (value instanceof RubyObject || value instanceof RubyBlock) return value.tagged;
    if (value instanceof DataType) {
      return new Tagged('type', [this.hold(value), value.name, value.toString(), referenceParts(value) ?? null]);
    }
    if (value instanceof Callable) {
      const { minArguments, maxArguments } = value;
      return new Tagged('lambda', [this.hold(value), minArguments, maxArguments === Infinity ? null : maxArguments]);
    }
    if (value instanceof LookupContext) {
      const { cacheOwner, isExplaining } = value;
      return new Tagged('lookup_context', [this.hold(value), this.holdOnce(cacheOwner), isExplaining]);
    }
    if (isSelfContained(value)) return plainCodec.encode(value);
    return new Tagged('value', [this.hold(value), value.typeName, value.toString()]);
  }

  decode(tag: string, fields: readonly Value[]): Value {
    const [first = null, second] = fields;
    switch (tag) {
      case 'symbol':
        if (first === 'undef') return null;
        return first === 'default' ? DEFAULT : new RubyObject(new Tagged(tag, fields), first as string);
      case 'object':
        return new RubyObject(new Tagged(tag, [first]), String(second as string));
      case 'block': {
        const block = new Tagged('object', [first]);
        return new RubyBlock(block, second as number, (args) => this.context.callBlock(block, args));
      }
      case 'reference':
        return reference(first as string, second as string);
      case 'type':
        return (this.held.get(first as number) as DataType | undefined) ?? this.context.parseType(second as string);
      case 'part':
        return new PartNumber(first as number);
      case 'frozen':
        return this.context.takeBack(first as number);
      case 'no_such_key':
        return NO_SUCH_KEY;
      case 'value':
        return this.heldAs<Value>(first);
      default:
        return plainCodec.decode(tag, fields);
    }
  }

  decodeBytes(bytes: Buffer, isMarkedBinary: boolean): string {
    return isMarkedBinary ? binaryStringOf(bytes) : textOf(bytes);
  }
}

const isSelfContained = (value: RichValue): boolean =>
  value === DEFAULT || [Sensitive, Regexp, Binary, Deferred].some((kind) => value instanceof kind);

const digests = new WeakMap<object, string | undefined>();

function digestOf(kept: Kept): string | undefined {
  const large = typeof kept.value === 'object' ? kept.value! : kept;
  if (!digests.has(large)) {
    const key = keyOf(kept.value);
    digests.set(large, key && sha256(key));
  }
  return digests.get(large);
}

function keyForm(value: RichValue): Tagged | string | undefined {
  if (value instanceof CodeSource) return value.identity;
  if (isSelfContained(value)) return plainCodec.encode(value);
  if (value instanceof RubyObject) return value.tagged.tag === 'symbol' ? value.tagged : undefined;
  if (value instanceof Kept) {
    const digest = digestOf(value);
    return digest && new Tagged(value instanceof Frozen ? 'frozen' : 'kept', [digest]);
  }
  // What an alias means depends on the environment.
  const isUniversal = value instanceof DataType && (referenceParts(value) || builtinType(value.name) === value);
  return isUniversal ? new Tagged('type', [value.toString(), referenceParts(value) ?? null]) : undefined;
}

/** Text that two values share only if Ruby cannot tell them apart. Undefined for one that belongs to its compile. */
export const keyOf = (value: Value): string | undefined =>
  value === null || typeof value === 'boolean' ? `\0${value}` : plainDataKey(value, keyForm);

function reference(type: string, title: string): DataType {
  if (type === 'Class') return new ClassType(title.toLowerCase() || undefined);
  return new ResourceType(type, title || undefined);
}

function referenceParts(type: DataType): Value[] | undefined {
  if (type instanceof ClassType) return [type.className ?? null];
  return type instanceof ResourceType ? [type.name, type.title ?? null] : undefined;
}

/** Copies every array and hash. */
export function mapLeaves(value: Value, convert: (leaf: RichValue) => Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (isArray(value)) return value.map((item) => mapLeaves(item, convert));
  if (value instanceof RichValue) return convert(value);
  if (!(value instanceof Hash)) return value;
  const copy = new Hash();
  value.forEach((item, key) => copy.set(mapLeaves(key, convert), mapLeaves(item, convert)));
  return copy;
}

function asResource(value: RichValue): Value {
  if (value instanceof ClassType) return new Tagged('reference', ['Class', value.className ?? '']);
  return value instanceof ResourceType ? new Tagged('reference', [value.name, value.title ?? '']) : value;
}

/** In a resource's parameters, Ruby sees references as `Puppet::Resource`. */
export const asParameter = (value: Value): Value => mapLeaves(value, asResource);

const TEXT_IN_LEGACY_FUNCTIONS = new Set(['Regexp', 'SemVer', 'SemVerRange', 'Binary', 'Timespan', 'Timestamp']);

function asLegacyLeaf(value: RichValue): Value {
  if (value instanceof Frozen) return value.asLegacy(asLegacyArgument);
  return TEXT_IN_LEGACY_FUNCTIONS.has(value.typeName) ? value.toString() : asResource(value);
}

/** The older function API gets Puppet 3's values: the newer types as text, and a top-level `undef` as `''`. */
export const asLegacyArgument = (value: Value): Value => (value === null ? '' : mapLeaves(value, asLegacyLeaf));
