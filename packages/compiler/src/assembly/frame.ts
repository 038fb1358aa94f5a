import type { Value } from '@bunraku/values';
import type { VariableLayout } from '../loader/variable-layout.ts';

interface Unslotted {
  value: Value;
  readonly turn: number;
}

/** The variables of one body: a class's own, or those of a lambda, function or template that runs inside it. */
export class Frame {
  /** While defaults are evaluated: the parameters, which hide outer variables even before they have values. */
  binding: ReadonlyMap<string, unknown> | undefined = undefined;

  /** For each slot its value, then the turn at which it was set. The slots' own order depends on earlier compiles. */
  private readonly cells: (Value | undefined)[];
  /** Those that had no slot when they were set. */
  private unslotted: Map<string, Unslotted> | undefined = undefined;
  private turns = 0;

  constructor(
    readonly layout: VariableLayout,
    readonly outer: Frame | undefined,
  ) {
    this.cells = Array<Value | undefined>(2 * layout.names.length);
  }

  /** Undefined does not prove that the variable is not set; `get` does. */
  at(slot: number): Value | undefined {
    return this.cells[2 * slot];
  }

  get(name: string): Value | undefined {
    const slot = this.layout.find(name);
    const value = slot === undefined ? undefined : this.cells[2 * slot];
    return value === undefined ? this.unslotted?.get(name)?.value : value;
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** Says whether the variable is new. One that is not keeps its value. */
  add(name: string, value: Value, slot = this.layout.find(name)): boolean {
    if (this.unslotted?.has(name)) return false;
    if (slot === undefined) {
      (this.unslotted ??= new Map()).set(name, { value, turn: this.turns++ });
      return true;
    }
    const { cells } = this;
    if (cells[2 * slot] !== undefined) return false;
    cells[2 * slot] = value;
    cells[2 * slot + 1] = this.turns++;
    return true;
  }

  set(name: string, value: Value, slot = this.layout.find(name)): void {
    if (this.add(name, value, slot)) return;
    const unslotted = this.unslotted?.get(name);
    if (unslotted) unslotted.value = value;
    else this.cells[2 * slot!] = value;
  }

  /** In the order in which they were first set. */
  entries(): [string, Value][] {
    const entries = Array<[string, Value]>(this.turns);
    this.layout.names.forEach((name, slot) => {
      const value = this.at(slot);
      if (value !== undefined) entries[this.cells[2 * slot + 1] as number] = [name, value];
    });
    this.unslotted?.forEach(({ value, turn }, name) => (entries[turn] = [name, value]));
    return entries;
  }

  names(): string[] {
    return this.entries().map(([name]) => name);
  }
}
