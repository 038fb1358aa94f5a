// A syntax tree as a list of integers, which is a third the size of its JSON and several times quicker to read back.
// Each object or array is a record that follows those of its parts. Keys and other values are each written once.
import { compileFunction } from 'node:vm';

/** An integer is written as it is, and any other value as its number. A part is not written: it is on the stack. */
type Field = readonly [key: string, holds: 'integer' | 'part' | 'value'];
type Shape = readonly [kind: string | null, fields: readonly Field[]];
type Builder = (
  records: Int32Array,
  at: number,
  stack: readonly unknown[],
  base: number,
  values: readonly unknown[],
) => object;

/** These begin the record of an array and of a value in one, where the number of a shape begins an object's. */
const [ARRAY, ITEM] = [-1, -2];

const isPart = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** The shapes that begin with the same fields, so that finding one builds no name for it. */
class Branch {
  /** That of the shape which ends here. */
  number: number | undefined;
  private readonly next = {
    integer: new Map<string, Branch>(),
    part: new Map<string, Branch>(),
    value: new Map<string, Branch>(),
  };

  constructor(readonly shape: Shape) {}

  with(key: string, holds: Field[1]): Branch {
    let branch = this.next[holds].get(key);
    if (!branch) this.next[holds].set(key, (branch = new Branch([this.shape[0], [...this.shape[1], [key, holds]]])));
    return branch;
  }
}

export function packTree(root: object): string {
  const kinds = new Map<string | null, Branch>();
  const shapes: Shape[] = [];
  const values = new Map<unknown, number>();
  const records: number[] = [];

  function addValue(value: unknown): number {
    return values.get(value) ?? values.set(value, values.size).size - 1;
  }

  function addObject(object: Record<string, unknown>): void {
    const kind = typeof object.kind === 'string' ? object.kind : null;
    let branch = kinds.get(kind);
    if (!branch) kinds.set(kind, (branch = new Branch([kind, []])));
    const numbers: number[] = [];
    for (const key in object) {
      const value = object[key];
      if (value === undefined || (key === 'kind' && kind !== null)) continue;
      const holds = typeof value === 'number' && (value | 0) === value ? 'integer' : isPart(value) ? 'part' : 'value';
      branch = branch.with(key, holds);
      if (holds === 'part') add(value);
      else numbers.push(holds === 'integer' ? (value as number) : addValue(value));
    }
    records.push((branch.number ??= shapes.push(branch.shape) - 1));
    for (let at = 0; at < numbers.length; at++) records.push(numbers[at]!);
  }

  function add(part: unknown): void {
    if (Array.isArray(part)) {
      for (const item of part) add(item);
      records.push(ARRAY, part.length);
    } else if (isPart(part)) addObject(part as Record<string, unknown>);
    else records.push(ITEM, addValue(part));
  }

  add(root);
  const tables = JSON.stringify([shapes, [...values.keys()]]);
  return `${Buffer.from(new Int32Array(records).buffer).toString('base64')}\n${tables}`;
}

/** By their source. The grammar allows only so many shapes. */
const builders = new Map<string, Builder>();

/** An object literal makes a smaller object than assignments do, and several times faster. */
function readerOf([kind, fields]: Shape): { build: Builder; numbers: number; parts: number } {
  let [numbers, parts] = [0, 0];
  const entries = fields.map(([key, holds]) => {
    const held = holds === 'part' ? `stack[base + ${parts++}]` : `records[at + ${numbers++}]`;
    return `${JSON.stringify(key)}: ${holds === 'value' ? `values[${held}]` : held}`;
  });
  const source = `return { ${kind === null ? '' : `kind: ${JSON.stringify(kind)}, `}${entries.join()} }`;
  if (!builders.has(source))
    builders.set(source, compileFunction(source, ['records', 'at', 'stack', 'base', 'values']) as Builder);
  return { build: builders.get(source)!, numbers, parts };
}

export function unpackTree(text: string): unknown {
  const middle = text.indexOf('\n');
  const records = new Int32Array(Buffer.byteLength(text.slice(0, middle), 'base64') / 4);
  Buffer.from(records.buffer).write(text.slice(0, middle), 'base64');
  const [shapes, values] = JSON.parse(text.slice(middle)) as [Shape[], unknown[]];
  const readers = shapes.map(readerOf);
  const stack: unknown[] = [];
  const { length } = records;
  for (let at = 0, top = 0; at < length; top++) {
    const head = records[at++]!;
    if (head >= 0) {
      const { build, numbers, parts } = readers[head]!;
      top -= parts;
      stack[top] = build(records, at, stack, top, values);
      at += numbers;
    } else if (head === ARRAY) {
      const end = top;
      top -= records[at++]!;
      stack[top] = stack.slice(top, end);
    } else stack[top] = values[records[at++]!];
  }
  return stack[0];
}
