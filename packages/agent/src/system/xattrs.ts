// Extended attributes, which also hold a file's ACLs, capabilities and SELinux label. No call follows a last link.
import { isUtf8 } from 'node:buffer';
import type * as Binding from '@napi-rs/xattr';
import { messageOf, problem } from '@bunraku/values';

/** The values are in base64. */
export type Xattrs = Readonly<Record<string, string>>;

export const LABEL = 'security.selinux';
/** The kernel works this one out from the inode, so it cannot move to another. */
const SEAL = 'security.evm';
/** These vouch for one content, and must not pass to the next. */
const TIED_TO_CONTENT = ['security.capability', 'security.ima'];
const UNSUPPORTED = /\(os error 95\)/;

let binding: typeof Binding | null | undefined;

/** Null on a processor for which it is not built. */
function loadBinding(): typeof Binding | null {
  try {
    return process.getBuiltinModule('node:module').createRequire(import.meta.url)('@napi-rs/xattr') as typeof Binding;
  } catch {
    return null;
  }
}

/** Undefined where they cannot be known: without the binding, or for a name that is not UTF-8. */
export function readXattrs(file: string | Buffer): Xattrs | undefined {
  if (binding === undefined) binding = loadBinding();
  if (!binding || (typeof file !== 'string' && !isUtf8(file))) return undefined;
  const name = file.toString();
  const found: Record<string, string> = {};
  try {
    for (const key of binding.listAttributesSync(name).sort()) {
      const value = binding.getAttributeSync(name, key);
      if (!value) throw new Error(`${key} is not readable`);
      if (key !== SEAL) found[key] = value.toString('base64');
    }
  } catch (error) {
    if (UNSUPPORTED.test(messageOf(error))) return {};
    throw problem('xattr-failed', `Could not read the extended attributes of ${name}: ${messageOf(error)}`);
  }
  return found;
}

/** Makes them exactly `wanted`, but that a label cannot be taken away. */
export function writeXattrs(file: string | Buffer, wanted: Xattrs): void {
  const current = readXattrs(file);
  if (!current) return;
  const name = file.toString();
  for (const key of new Set([...Object.keys(current), ...Object.keys(wanted)])) {
    const value = wanted[key];
    if (value === current[key]) continue;
    try {
      if (value !== undefined) binding!.setAttributeSync(name, key, Buffer.from(value, 'base64'));
      else if (key !== LABEL) binding!.removeAttributeSync(name, key);
    } catch (error) {
      throw problem('xattr-failed', `Could not set ${key} of ${name}: ${messageOf(error)}`);
    }
  }
}

export const without = (xattrs: Xattrs, ...keys: readonly string[]): Xattrs =>
  Object.fromEntries(Object.entries(xattrs).filter(([key]) => !keys.includes(key)));

/** What a file's next version takes over. Without its ACL, the ACL's mask would become the group's own rights. */
export function lastingXattrs(file: string | Buffer): Xattrs | undefined {
  const xattrs = readXattrs(file);
  return xattrs && without(xattrs, ...TIED_TO_CONTENT);
}
