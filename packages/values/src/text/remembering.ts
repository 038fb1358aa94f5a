const MAX_REMEMBERED = 20_000;
const MAX_NAME_LENGTH = 200;

/** Keeps the results of a pure function of a name, since every compile asks about the same few thousand. */
export function remembering<Result extends {}>(compute: (name: string) => Result): (name: string) => Result {
  const known = new Map<string, Result>();
  return (name) => {
    if (name.length > MAX_NAME_LENGTH) return compute(name);
    let result = known.get(name);
    if (result === undefined) {
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(name, (result = compute(name)));
    }
    return result;
  };
}

/** The copy of a name that V8 keeps for property keys. Two of those are compared by address, and are quickest to read. */
export const interned = remembering((name) => Object.keys({ __proto__: null, [name]: 0 })[0]!);
