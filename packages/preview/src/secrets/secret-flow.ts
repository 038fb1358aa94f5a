import type { ValueWatcher } from '@bunraku/compiler';
import { Hash, isArray, isNumeric, Sensitive, stringify, type Value } from '@bunraku/values';
import { contentsOf, textsOf } from './parts.ts';
import type { SecretTexts } from './secret-texts.ts';

/** These only hand on what manifests or Hiera have made, and those are followed step by step. */
const TRANSPARENT = new Set(['epp', 'inline_epp', 'lookup', 'hiera', 'hiera_array', 'hiera_hash']);

const ITERATING = new Set(['each', 'map', 'filter', 'reduce', 'slice', 'reverse_each', 'step']);

const SMALL_ELEMENTS = 64;

/** Negative unless the value is plain data, of at most `elements`. Most are, and are quicker seen than remembered. */
function leftAfterPlain(value: Value, elements: number): number {
  let left = elements - 1;
  if (typeof value !== 'object' || value === null) return left;
  if (!isArray(value) && !(value instanceof Hash)) return value instanceof Sensitive || contentsOf(value) ? -1 : left;
  for (const member of isArray(value) ? value : value.values())
    if ((left = leftAfterPlain(member, left)) < 0) return left;
  if (value instanceof Hash) for (const key of value.keys()) if (typeof key === 'object') return -1;
  return left;
}

/**
 * Follows secrets through one compile, from eyaml and from Sensitive values. A string cannot carry a mark, so a secret
 * is known by its text, which interpolation keeps; and any new text that a function makes after it has seen a secret,
 * among its arguments or in a variable, is a secret too.
 */
export class SecretFlow implements ValueWatcher {
  /** What each function that is running has seen. */
  private readonly running: Value[][] = [];
  /** A collection never changes, and cannot have come from a secret that turns up after it. */
  private readonly verdicts = new WeakMap<object, boolean>();
  private readonly plainTexts = new WeakMap<object, ReadonlySet<string>>();

  constructor(private readonly secrets: SecretTexts) {}

  decrypted(stored: Value, plain: Value): void {
    this.addNewTexts([stored], plain);
  }

  calling(name: string, args: readonly Value[], hasBlock: boolean, invoke: () => Value): Value {
    const [first] = args;
    if (name === 'unwrap' && first instanceof Sensitive) this.addUnwrapped(first.value);
    // A block gets a text's characters one by one.
    if (hasBlock && ITERATING.has(name) && typeof first === 'string' && this.isSecret(first))
      this.addNewTexts([], [...first]);
    const seen = [...args];
    this.running.push(seen);
    let result: Value;
    try {
      result = invoke();
    } finally {
      this.running.pop();
    }
    if (!hasBlock && !TRANSPARENT.has(name) && seen.some((value) => this.isSecret(value)))
      this.addNewTexts(seen, result);
    this.read(result);
    return result;
  }

  read(value: Value): void {
    this.running.at(-1)?.push(value);
  }

  cut(whole: Value, pieces: Value): void {
    if (this.isSecret(whole)) this.addNewTexts([], pieces);
  }

  private isSecret(value: Value): boolean {
    if (typeof value !== 'object' || value === null) return this.secrets.showIn(value);
    if (value instanceof Sensitive) return true;
    if (this.secrets.isEmpty && leftAfterPlain(value, SMALL_ELEMENTS) >= 0) return false;
    let verdict = this.verdicts.get(value);
    if (verdict === undefined) {
      verdict = contentsOf(value)?.some((part) => this.isSecret(part)) ?? this.secrets.showIn(value);
      this.verdicts.set(value, verdict);
    }
    return verdict;
  }

  private addUnwrapped(value: Value): void {
    if (isNumeric(value)) this.secrets.add(stringify(value));
    else this.addNewTexts([], value);
  }

  /** A text that was handed in and comes out as it was, as from `merge` or `pick`, stays what it was. */
  private addNewTexts(inputs: readonly Value[], result: Value): void {
    for (const text of textsOf(result)) {
      if (!this.secrets.showIn(text) && !inputs.some((input) => this.holds(input, text))) this.secrets.add(text);
    }
  }

  private holds(input: Value, text: string): boolean {
    if (typeof input !== 'object' || input === null) return input === text;
    if (!this.plainTexts.has(input)) this.plainTexts.set(input, new Set(textsOf(input)));
    return this.plainTexts.get(input)!.has(text);
  }
}
