// A syntax tree as a list of integers, which is a third the size of its JSON and several times quicker to read back.
// Each object or array is a record that follows those of its parts. Keys and other values are each written once.
import { compileFunction } from 'node:vm';

/** A field holds itself, or the number of a record, or that of a value. */
type Field = readonly [key: string, holds: 'integer' | 'part' | 'value'];
type Shape = readonly [kind: string | null, fields: readonly Field[]];
type Builder = (records: Int32Array, at: number, parts: readonly unknown[], values: readonly unknown[]) => object;

/** Begins the record of an array, where the number of a shape begins an object's. A value in it is a complement. */
const ARRAY = -1;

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
  let parts = 0;

  function addValue(value: unknown): number {
    if (!values.has(value)) values.set(value, values.size);
    return values.get(value)!;
  }

  function addObject(object: Record<string, unknown>): void {
    const kind = typeof object.kind === 'string' ? object.kind : null;
    if (!kinds.has(kind)) kinds.set(kind, new Branch([kind, []]));
    let branch = kinds.get(kind)!;
    const numbers: number[] = [];
    for (const key in object) {
      const value = object[key];
      if (value === undefined || (key === 'kind' && kind !== null)) continue;
      const holds = typeof value === 'number' && (value | 0) === value ? 'integer' : isPart(value) ? 'part' : 'value';
      branch = branch.with(key, holds);
      numbers.push(
        holds === 'integer' ? (value as number) : holds === 'part' ? addPart(value as object) : addValue(value),
      );
    }
    records.push((branch.number ??= shapes.push(branch.shape) - 1), ...numbers);
  }

  function addPart(part: object): number {
    if (Array.isArray(part)) {
      const items = part.map((item) => (isPart(item) ? addPart(item) : ~addValue(item)));
      records.push(ARRAY, items.length);
      for (const item of items) records.push(item);
    } else addObject(part as Record<string, unknown>);
    return parts++;
  }

  addPart(root);
  const tables = JSON.stringify([shapes, [...values.keys()]]);
  return `${Buffer.from(new Int32Array(records).buffer).toString('base64')}\n${tables}`;
}

/** By their source. The grammar allows only so many shapes. */
const builders = new Map<string, Builder>();

/** An object literal makes a smaller object than assignments do, and several times faster. */
function builderOf([kind, fields]: Shape): Builder {
  const entries = fields.map(([key, holds], index) => {
    const number = `records[at + ${index}]`;
    return `${JSON.stringify(key)}: ${holds === 'integer' ? number : `${holds === 'part' ? 'parts' : 'values'}[${number}]`}`;
  });
  const source = `return { ${kind === null ? '' : `kind: ${JSON.stringify(kind)}, `}${entries.join()} }`;
  if (!builders.has(source))
    builders.set(source, compileFunction(source, ['records', 'at', 'parts', 'values']) as Builder);
  return builders.get(source)!;
}

export function unpackTree(text: string): unknown {
  const middle = text.indexOf('\n');
  const records = new Int32Array(Math.floor(Buffer.byteLength(text.slice(0, middle), 'base64') / 4));
  Buffer.from(records.buffer).write(text.slice(0, middle), 'base64');
  const [shapes, values] = JSON.parse(text.slice(middle)) as [Shape[], unknown[]];
  const build = shapes.map(builderOf);
  const widths = shapes.map(([, fields]) => fields.length);
  const parts: unknown[] = [];
  for (let at = 0; at < records.length;) {
    const head = records[at++]!;
    if (head === ARRAY) {
      // oxlint-disable-next-line unicorn/no-new-array -- Pushing would leave room for more.
      const items = new Array<unknown>(records[at++]!);
      for (let index = 0; index < items.length; index++) {
        const number = records[at++]!;
        items[index] = number < 0 ? values[~number] : parts[number];
      }
      parts.push(items);
    } else {
      parts.push(build[head]!(records, at, parts, values));
      at += widths[head]!;
    }
  }
  return parts.at(-1);
}
