import fs from 'node:fs';
import { Hash, problem, stringify, readSource } from '@bunraku/values';
import { isOid, type OidNames } from './extensions.ts';

/** Reads `custom_trusted_oid_mapping.yaml`, which need not exist. */
export async function readOidNames(file: string | undefined): Promise<OidNames> {
  if (file === undefined || !fs.existsSync(file)) return {};
  const { parseYaml } = await import('@bunraku/values/yaml');
  const document = parseYaml(readSource(file));
  const refusal = (message: string): Error => problem('bad-oid-mapping', message, { at: { file } });
  const mapping = document instanceof Hash ? document.get('oid_mapping') : undefined;
  if (!(mapping instanceof Hash)) throw refusal('Expected oid_mapping, with a hash from OIDs to names');
  const names: Record<string, string> = {};
  for (const [key, entry] of mapping) {
    const oid = stringify(key);
    const name = entry instanceof Hash ? entry.get('shortname') : undefined;
    if (!isOid(oid)) throw refusal(`'${oid}' is not an OID`);
    if (typeof name !== 'string' || name === '') throw refusal(`${oid} needs a shortname`);
    if (Object.values(names).includes(name)) throw refusal(`Two OIDs have the shortname ${name}`);
    names[oid] = name;
  }
  return names;
}
