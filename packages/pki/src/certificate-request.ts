import type { KeyObject } from 'node:crypto';
import fs from 'node:fs';
import { isIP } from 'node:net';
import { Hash, problem, readSource, stringify } from '@bunraku/values';
import { parseYaml } from '@bunraku/values/yaml';
import type { JsonGeneralName } from '@peculiar/x509';
import { AUTO_RENEW_OID, encodeText, extensionOid, type OidNames } from './extensions.ts';
import { toSigningKeys } from './keys.ts';
import { readOidNames } from './oid-mapping.ts';

const CHALLENGE_PASSWORD_OID = '1.2.840.113549.1.9.7';

type Section = readonly (readonly [oid: string, value: Buffer])[];

function readCsrAttributes(file: string, oidNames: OidNames): { attributes: Section; extensions: Section } {
  const document = (fs.existsSync(file) && parseYaml(readSource(file))) || Hash.EMPTY;
  const refusal = (message: string): Error => problem('bad-csr-attributes', message, { at: { file } });
  const sections = ['custom_attributes', 'extension_requests'];
  if (!(document instanceof Hash) || [...document.keys()].some((key) => !sections.includes(stringify(key)))) {
    throw refusal(`Expected a hash with no keys but ${sections.join(' and ')}`);
  }
  const [attributes = [], extensions = []] = sections.map((name) => {
    const section = document.get(name) ?? Hash.EMPTY;
    if (!(section instanceof Hash)) throw refusal(`${name} must be a hash`);
    return Array.from(section, ([key, value]) => {
      const oid = key === 'challengePassword' ? CHALLENGE_PASSWORD_OID : extensionOid(stringify(key), oidNames);
      if (oid === undefined)
        throw refusal(`'${stringify(key)}' is neither an OID nor Puppet's or the site's name for one`);
      return [oid, encodeText(stringify(value))] as const;
    });
  });
  return { attributes, extensions };
}

export async function createCertificateRequest(
  key: KeyObject,
  subject: {
    readonly certname: string;
    readonly alternativeNames: readonly string[];
    readonly csrAttributes: string;
    readonly oidMappingFile?: string | undefined;
  },
): Promise<string> {
  // The library reads the polyfill as it loads, and the bundler keeps the two in order only if each is awaited.
  await import('reflect-metadata');
  const x509 = await import('@peculiar/x509');
  const { attributes, extensions } = readCsrAttributes(
    subject.csrAttributes,
    await readOidNames(subject.oidMappingFile),
  );
  const names = [...new Set([subject.certname, ...subject.alternativeNames])].map((value): JsonGeneralName => ({
    type: isIP(value) ? 'ip' : 'dns',
    value,
  }));
  const request = await x509.Pkcs10CertificateRequestGenerator.create({
    name: new x509.Name([{ CN: [{ utf8String: subject.certname }] }]),
    keys: await toSigningKeys(key),
    signingAlgorithm: { name: key.asymmetricKeyType === 'ec' ? 'ECDSA' : 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' },
    attributes: [...attributes, [AUTO_RENEW_OID, encodeText('true')] as const].map(
      ([oid, value]) => new x509.Attribute(oid, [value]),
    ),
    extensions: [
      ...extensions.map(([oid, value]) => new x509.Extension(oid, false, value)),
      ...(names.length > 1 ? [new x509.SubjectAlternativeNameExtension(names)] : []),
    ],
  });
  return `${request.toString('pem')}\n`;
}
