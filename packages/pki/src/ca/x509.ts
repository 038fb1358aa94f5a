// Everything that needs the X.509 library, which is slow to load: reach this file through `loadX509`.
import { randomBytes, X509Certificate, type KeyObject } from 'node:crypto';
import { isIP } from 'node:net';
import { toSigningKeys } from '../index.ts';
import { messageOf, problem } from '@bunraku/values';
import * as x509 from '@peculiar/x509';
import {
  alternativeNamesOf,
  BACKDATE_MS,
  commonNameOf,
  puppetExtensionsOf,
  keyIdentifierOf,
  Oid,
  subjectOf,
  type RawExtension,
} from '../certificate.ts';
import { AUTHORITY_LIFETIME_MS } from './term.ts';

/** What a certificate says of its holder. */
export interface Subject {
  readonly name: string;
  /** DER, as SubjectPublicKeyInfo. */
  readonly publicKey: Buffer;
  readonly alternativeNames: readonly string[];
  readonly extensions: readonly RawExtension[];
}

export interface Issuer {
  readonly certificate: X509Certificate;
  readonly key: KeyObject;
}

export const holderOf = (certificate: X509Certificate): Subject => ({
  name: commonNameOf(certificate),
  publicKey: certificate.publicKey.export({ format: 'der', type: 'spki' }),
  alternativeNames: alternativeNamesOf(certificate),
  extensions: puppetExtensionsOf(certificate),
});

/** Random, so that servers which share a CA need no counter. */
const newSerial = (): string => `4${randomBytes(16).toString('hex').slice(1)}`;

const named = (name: string): x509.Name => new x509.Name([{ CN: [{ utf8String: name }] }]);

export async function createRootCertificate(name: string, key: KeyObject): Promise<X509Certificate> {
  const keys = await toSigningKeys(key);
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    serialNumber: newSerial(),
    name: named(name),
    notBefore: new Date(Date.now() - BACKDATE_MS),
    notAfter: new Date(Date.now() + AUTHORITY_LIFETIME_MS),
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return new X509Certificate(Buffer.from(certificate.rawData));
}

export async function createCertificate(
  issuer: Issuer,
  subject: Subject,
  lifetimeMs: number,
): Promise<X509Certificate> {
  const publicKey = new x509.PublicKey(subject.publicKey);
  const issuerKey = keyIdentifierOf(issuer.certificate);
  const names = [...new Set([subject.name, ...subject.alternativeNames])];
  const certificate = await x509.X509CertificateGenerator.create({
    serialNumber: newSerial(),
    subject: named(subject.name),
    issuer: new x509.Name(subjectOf(issuer.certificate).bytes),
    notBefore: new Date(Date.now() - BACKDATE_MS),
    notAfter: new Date(Date.now() + lifetimeMs),
    publicKey,
    signingKey: (await toSigningKeys(issuer.key)).privateKey,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature | x509.KeyUsageFlags.keyEncipherment, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth, x509.ExtendedKeyUsage.clientAuth], true),
      new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }))),
      await x509.SubjectKeyIdentifierExtension.create(publicKey),
      ...(issuerKey ? [new x509.AuthorityKeyIdentifierExtension(issuerKey.toString('hex'))] : []),
      ...subject.extensions.map(({ oid, value }) => new x509.Extension(oid, false, value)),
    ],
  });
  return new X509Certificate(Buffer.from(certificate.rawData));
}

/** What a certificate request asks for, once its signature shows that the sender holds the key. */
export async function readRequest(pem: string): Promise<Subject> {
  try {
    const request = new x509.Pkcs10CertificateRequest(pem);
    if (!(await request.verify())) throw new Error('it is not signed by its own key');
    const names = request.extensions
      .filter((extension) => extension instanceof x509.SubjectAlternativeNameExtension)
      .flatMap((extension) => extension.names.items);
    const foreign = names.find(({ type }) => type !== 'dns' && type !== 'ip');
    if (foreign) throw new Error(`alternative names of type ${foreign.type} are not supported`);
    return {
      name: request.subjectName.getField('CN').join(', '),
      publicKey: Buffer.from(request.publicKey.rawData),
      alternativeNames: names.map(({ value }) => value),
      extensions: request.extensions
        .filter(({ type }) => type !== Oid.alternativeNames)
        .map(({ type, value }) => ({ oid: type, value: Buffer.from(value) })),
    };
  } catch (error) {
    throw problem('bad-certificate-request', `The certificate request cannot be read: ${messageOf(error)}`);
  }
}
