/**
 * A numbered slot for each variable of one body, shared by all its runs, so that a run builds no table of names.
 * Only names in the code's own text get one: those that come from data would let nodes make it grow.
 */
export class VariableLayout {
  readonly names: string[] = [];
  private readonly slots = new Map<string, number>();

  constructor(names: Iterable<string> = []) {
    for (const name of names) this.reserve(name);
  }

  find(name: string): number | undefined {
    return this.slots.get(name);
  }

  reserve(name: string): number {
    if (!this.slots.has(name)) this.slots.set(name, this.names.push(name) - 1);
    return this.slots.get(name)!;
  }
}
