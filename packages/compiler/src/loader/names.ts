/** Names are compared in lower case, with no leading `::`. */
export const canonicalName = (name: string): string => (name.startsWith('::') ? name.slice(2) : name).toLowerCase();

/** The class in `a::b::name` or `::a::b::name`; empty for `::name`. */
export function qualifierOf(name: string): string {
  const qualifier = name.slice(0, name.lastIndexOf('::'));
  return (qualifier.startsWith('::') ? qualifier.slice(2) : qualifier).toLowerCase();
}

const QUALIFIED_NAME = /^[a-z]\w*(?:::\w+)*$/;

/** Remembers answers, "none" too. Names arrive in any spelling; `load` sees the canonical one. */
export function byName<Item>(load: (name: string) => Item | undefined): (name: string) => Item | undefined {
  const found = new Map<string, Item | null>();
  const find = (name: string): Item | undefined => {
    let item = found.get(name);
    if (item === undefined) {
      const canonical = canonicalName(name);
      if (canonical !== name) item = find(canonical) ?? null;
      else item = (QUALIFIED_NAME.test(name) ? load(name) : undefined) ?? null;
      found.set(name, item);
    }
    return item ?? undefined;
  };
  return find;
}
