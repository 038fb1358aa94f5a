/**
 * To learn whether Ruby has changed a value, each call must go through all of it. So a large value that many calls have
 * been given is frozen in Ruby instead, after which it costs a call nothing. Should code then try to change it, the
 * compile starts again, and nothing more is frozen for that state of the environment's code.
 */
import { Hash, isArray, RichValue, Sensitive, type Log, type Value } from '@bunraku/values';
import type { Environment } from '../loader/environment.ts';
import { heldParts, membersOf } from '../runtime/held-parts.ts';
import { Kept, LARGE_ELEMENTS } from './large-values.ts';

/** A value is frozen once it has been sent this often, and those messages came to this many elements. */
const MIN_SENDS = 32;
const MIN_SENT_ELEMENTS = 100_000;
const CHARACTERS_PER_ELEMENT = 128;
const MAX_LONG_TEXTS = 64;

/** Stands for a value of which Ruby has one frozen copy for the rest of the compile. */
export class Frozen extends Kept {
  private converted: Frozen | undefined = undefined;
  private readonly overlaps = new Map<Frozen, boolean>();

  /** `isOriginal` if Ruby may hand it back by its number. `all` are the compile's, by number. */
  constructor(
    value: Value,
    readonly isOriginal: boolean,
    private readonly all: Frozen[],
  ) {
    super(all.length, value);
    all.push(this);
  }

  /** The form in which legacy functions get it. */
  asLegacy(convert: (value: Value) => Value): Frozen {
    return (this.converted ??= new Frozen(convert(this.value), false, this.all));
  }

  holds(collection: Value): boolean {
    return typeof this.value === 'object' && heldParts(this.value!).has(collection);
  }

  sharesPartsWith(other: Frozen): boolean {
    if (!this.overlaps.has(other)) {
      this.overlaps.set(
        other,
        collectionsIn(other.value).some((part) => this.holds(part)),
      );
    }
    return this.overlaps.get(other)!;
  }
}

/** Those that can cross as one object, which empty ones do not, and the frozen values. */
function collectionsIn(value: Value, found: Value[] = []): Value[] {
  if (value instanceof Frozen || (isArray(value) ? value.length : value instanceof Hash && value.size))
    found.push(value);
  for (const member of membersOf(value)) collectionsIn(member, found);
  return found;
}

/** YAML shows which parts of its input are one object, and a frozen copy is one with nothing else in the message. */
function hidesSharing(message: Value): boolean {
  const collections = collectionsIn(message);
  const overlaps = (frozen: Frozen, other: Value): boolean =>
    other instanceof Frozen ? frozen.sharesPartsWith(other) : frozen.holds(other);
  return collections.some(
    (frozen, at) => frozen instanceof Frozen && collections.some((other, to) => to !== at && overlaps(frozen, other)),
  );
}

interface Usage {
  readonly value: Value;
  readonly elements: number;
  sends: number;
  frozen: Frozen | undefined;
}

const createFreezing = (): { isAllowed: boolean } => ({ isAllowed: true });

/** Those of one compile. */
export class FrozenValues {
  /** How often Ruby has handed one back. */
  returned = 0;

  private readonly all: Frozen[] = [];
  private readonly freezing: { isAllowed: boolean };
  private readonly collections = new WeakMap<object, Usage>();
  /** By length, which is all that V8 hashes of a long text. */
  private readonly texts = new Map<number, Usage>();
  /** Of the collections in one message that hold a frozen value, so that what was one object remains so. */
  private readonly copies = new Map<Value, Value>();
  /** In the messages so far. */
  private elements = 0;

  constructor(environment: Environment) {
    this.freezing = environment.shared(createFreezing);
  }

  /** Counts the large values in a message, at any depth, and puts the frozen ones in their place. */
  substitute(message: Value, writesYaml: boolean): Value {
    const shorter = this.freezing.isAllowed ? this.visit(message) : message;
    if (this.copies.size > 0) this.copies.clear();
    return shorter !== message && writesYaml && hidesSharing(shorter) ? message : shorter;
  }

  numbered(number: number): Value {
    return this.all[number]!.value;
  }

  takeBack(number: number): Value {
    this.returned++;
    return this.numbered(number);
  }

  /** Ruby has changed its copies of these. A frozen value that holds one should have changed with it. */
  refuseChangeTo(parts: Iterable<Value>): void {
    for (const part of parts) if (typeof part === 'object' && this.all.some((each) => each.holds(part))) this.thaw();
    this.leaveIfThawed();
  }

  /** Has `compileUntilThawed` start the compile again, however it ends. */
  thaw(): void {
    this.freezing.isAllowed = false;
  }

  /** Ruby may have rescued the refusal, so what it returns after one must be neither used nor remembered. */
  leaveIfThawed(): void {
    if (this.all.length > 0 && !this.freezing.isAllowed)
      throw new Error('The compile starts again, with no value frozen');
  }

  private visit(value: Value): Value {
    this.elements++;
    if (typeof value === 'string') {
      return value.length < LARGE_ELEMENTS * CHARACTERS_PER_ELEMENT ? value : this.send(this.usageOfText(value));
    }
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Sensitive) {
      const inner = this.visit(value.value);
      return inner === value.value ? value : new Sensitive(inner);
    }
    if (value instanceof RichValue) {
      if (!(value instanceof Kept) || value instanceof Frozen) return value;
      const inner = this.visit(value.value);
      return inner === value.value ? value : inner;
    }
    const usage = this.collections.get(value);
    if (usage) return this.send(usage);
    const before = this.elements;
    const shorter = isArray(value) ? this.visitArray(value) : value instanceof Hash ? this.visitHash(value) : value;
    const elements = this.elements - before;
    if (elements >= LARGE_ELEMENTS) this.collections.set(value, { value, elements, sends: 1, frozen: undefined });
    if (shorter === value) return value;
    if (!this.copies.has(value)) this.copies.set(value, shorter);
    return this.copies.get(value)!;
  }

  private visitArray(array: readonly Value[]): Value {
    let copy: Value[] | undefined;
    for (let index = 0; index < array.length; index++) {
      const item = this.visit(array[index]!);
      if (item !== array[index]) (copy ??= [...array])[index] = item;
    }
    return copy ?? array;
  }

  private visitHash(hash: Hash): Value {
    let copy: Hash | undefined;
    hash.forEach((given, key) => {
      const item = this.visit(given);
      if (item !== given) (copy ??= hash.copy()).set(key, item);
    });
    // A copy of the facts would not know which are withheld.
    return copy?.constructor === hash.constructor ? copy : hash;
  }

  private usageOfText(value: string): Usage {
    const known = this.texts.get(value.length);
    if (known?.value === value) return known;
    if (this.texts.size >= MAX_LONG_TEXTS) this.texts.clear();
    const usage = { value, elements: value.length / CHARACTERS_PER_ELEMENT, sends: 0, frozen: undefined };
    this.texts.set(value.length, usage);
    return usage;
  }

  private send(usage: Usage): Value {
    if (++usage.sends >= MIN_SENDS && usage.sends * usage.elements >= MIN_SENT_ELEMENTS) {
      return (usage.frozen ??= new Frozen(usage.value, true, this.all));
    }
    this.elements += usage.elements;
    return usage.value;
  }
}

/** Runs `compile` a second time if Ruby tried to change a frozen value. What both have logged is logged once. */
export function compileUntilThawed<Result>(environment: Environment, log: Log, compile: (log: Log) => Result): Result {
  const freezing = environment.shared(createFreezing);
  if (!freezing.isAllowed) return compile(log);
  let logged = 0;
  try {
    const result = compile((entry) => {
      if (!freezing.isAllowed) return;
      logged++;
      log(entry);
    });
    if (freezing.isAllowed) return result;
  } catch (error) {
    if (freezing.isAllowed) throw error;
  }
  return compile((entry) => {
    if (logged-- <= 0) log(entry);
  });
}
