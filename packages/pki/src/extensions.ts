import { Tag, writeDer } from './der.ts';

// Puppet's arcs: registered facts about a node, a site's own, and those that grant rights.
const REGISTERED = '1.3.6.1.4.1.34380.1.1.';
const PRIVATE = '1.3.6.1.4.1.34380.1.2.';
const AUTHORIZATION = '1.3.6.1.4.1.34380.1.3.';

export const ADMINISTRATOR_OID = `${AUTHORIZATION}39`;
export const AUTO_RENEW_OID = `${AUTHORIZATION}2`;

/** In the order of their last arc, from 1. */
const REGISTERED_NAMES = `uuid instance_id image_name preshared_key cost_center product project application service
  employee created_by environment role software_version department cluster provisioner region datacenter zone network
  securitypolicy cloudplatform apptier hostname owner`.split(/\s+/);

const NAMES = new Map<string, string>([
  ...REGISTERED_NAMES.map((name, index) => [`${REGISTERED}${index + 1}`, `pp_${name}`] as const),
  [`${AUTHORIZATION}1`, 'pp_authorization'],
  [`${AUTHORIZATION}13`, 'pp_auth_role'],
]);

export const describesNode = (oid: string): boolean => oid.startsWith(REGISTERED) || oid.startsWith(PRIVATE);
export const grantsRights = (oid: string): boolean => oid.startsWith(AUTHORIZATION);

/** Its key in `$trusted['extensions']`. */
export const extensionName = (oid: string): string => NAMES.get(oid) ?? oid;

/** A site's own names for extensions, by OID. */
export type OidNames = Readonly<Record<string, string>>;

export const isOid = (text: string): boolean => /^[0-2](\.\d+)+$/.test(text);

export function extensionOid(name: string, own: OidNames = {}): string | undefined {
  const names = [...Object.entries(own), ...NAMES, [ADMINISTRATOR_OID, 'pp_cli_auth']];
  return isOid(name) ? name : names.find(([, known]) => known === name)?.[0];
}

/** The same extensions, under the site's names where it has some. */
export const withOidNames = (texts: Readonly<Record<string, string>>, own: OidNames): Record<string, string> =>
  Object.fromEntries(Object.entries(texts).map(([name, text]) => [own[extensionOid(name) ?? ''] ?? name, text]));

export const encodeText = (text: string): Buffer => writeDer(Tag.utf8String, [Buffer.from(text)]);

const TEXT_TAGS: readonly unknown[] = [Tag.utf8String, Tag.printableString, Tag.ia5String, Tag.octetString];

/** Certificates from old versions of Puppet hold the bare text, with no DER around it. */
export function decodeText(value: Buffer): string {
  if (TEXT_TAGS.includes(value[0])) {
    for (const header of [2, 3, 4]) {
      const content = value.subarray(header);
      if (writeDer(value[0]!, [content]).equals(value)) return content.toString();
    }
  }
  return value.toString();
}
