import { X509Certificate } from 'node:crypto';
import type { TLSSocket } from 'node:tls';
import {
  commonNameOf,
  expiryOf,
  extensionTexts,
  marksAdministrator,
  normalizeSerial,
  puppetExtensionsOf,
} from '@bunraku/pki';

/** The holder of a certificate from our CA. Nothing here comes from anywhere but the certificate. */
export interface Caller {
  readonly name: string;
  readonly serial: string;
  readonly expiresAt: number;
  readonly administrator: boolean;
  readonly extensions: Readonly<Record<string, string>>;
  readonly certificate: X509Certificate;
}

/** Undefined for a connection with no certificate, or with one that `issuer` did not sign. */
export function identifyCaller(socket: TLSSocket, issuer: X509Certificate): Caller | undefined {
  if (!socket.authorized) return undefined;
  // `getPeerX509Certificate` leaks the rest of the chain on Node 20.
  const certificate = new X509Certificate(socket.getPeerCertificate().raw);
  // TLS also accepts what a root above an imported CA has signed, whose names and serials are not ours.
  if (!certificate.verify(issuer.publicKey)) return undefined;
  const extensions = puppetExtensionsOf(certificate);
  return {
    name: commonNameOf(certificate),
    serial: normalizeSerial(certificate.serialNumber),
    expiresAt: expiryOf(certificate),
    administrator: extensions.some(marksAdministrator),
    extensions: extensionTexts(extensions),
    certificate,
  };
}
