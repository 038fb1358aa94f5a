import {
  capitalizeSegments,
  ClassType,
  Hash,
  isArray,
  problem,
  remembering,
  ResourceType,
  stringify,
  type Value,
} from '@bunraku/values';

/** A resource as someone names it: the title may be an alias or the namevar's value. */
export interface Target {
  readonly type: string;
  readonly title: string;
}

/** A class's title in a catalog. The main class has no name, so `Class['main']` is another class. */
export const classTitle = remembering((name) => {
  const bare = name.startsWith('::') ? name.slice(2) : name;
  return bare === '' ? 'main' : capitalizeSegments(bare);
});

export const isReference = (value: Value): value is ResourceType | ClassType =>
  value instanceof ResourceType || value instanceof ClassType;

const target = (type: string, title: string): Target => ({ type, title: type === 'Class' ? classTitle(title) : title });

/** Reads a reference, or its text such as `File[/a]`. */
export function targetOf(value: Value): Target {
  if (value instanceof ResourceType) return target(value.name, value.title ?? '');
  if (value instanceof ClassType && value.className !== undefined) return target('Class', value.className);
  const written = typeof value === 'string' && /^([^[\]]+)\[(.+)\]$/s.exec(value);
  if (written) return target(capitalizeSegments(written[1]!), written[2]!);
  throw problem('bad-reference', `'${stringify(value)}' is not a valid resource reference`, {
    hint: "A reference has a type and a title, as in File['/etc/motd'].",
  });
}

export function referenceText(reference: Value): string {
  const { type, title } = targetOf(reference);
  return `${type}[${title}]`;
}

/** A copy of `value` with each reference in its arrays and hashes converted; the value itself if it holds none. */
export function mapReferences(value: Value, convert: (reference: ResourceType | ClassType) => Value): Value {
  if (!holdsReference(value)) return value;
  const map = (inner: Value): Value => mapReferences(inner, convert);
  if (isArray(value)) return value.map(map);
  if (value instanceof Hash) return new Hash(Array.from(value, ([key, item]) => [map(key), map(item)]));
  return convert(value as ResourceType | ClassType);
}

function holdsReference(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (isArray(value)) return value.some(holdsReference);
  if (!(value instanceof Hash)) return isReference(value);
  let holds = false;
  value.forEach((item, key) => (holds ||= holdsReference(item) || holdsReference(key)));
  return holds;
}

class PassedResource extends ResourceType {
  override toString(): string {
    return referenceText(this);
  }
}

class PassedClass extends ClassType {
  override toString(): string {
    return referenceText(this);
  }
}

const passReference = (reference: ResourceType | ClassType): Value =>
  reference instanceof ClassType
    ? new PassedClass(reference.className)
    : new PassedResource(reference.resourceType, reference.title);

/** A value as a class or defined type receives it. Puppet prints a reference there as a catalog would: `File[/a]`. */
export const asParameter = (value: Value): Value =>
  typeof value === 'object' ? mapReferences(value, passReference) : value;
