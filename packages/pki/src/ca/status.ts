import { X509Certificate } from 'node:crypto';
import { fingerprintOf, fromPem } from '../index.ts';
import type { CertificateRecord, RequestRecord, CaRecords } from './records.ts';
import { alternativeNamesOf, extensionTexts, puppetExtensionsOf } from '../certificate.ts';
import { loadX509 } from './load-x509.ts';

export interface CertificateStatus {
  readonly name: string;
  readonly state: 'requested' | 'signed' | 'revoked';
  /** SHA-256, of the request while there is no certificate. */
  readonly fingerprint: string | undefined;
  readonly alternativeNames: readonly string[];
  readonly extensions: Readonly<Record<string, string>>;
  readonly serial?: string;
  readonly notBefore?: string | undefined;
  readonly notAfter?: string;
}

async function ofRequest({ name, pem }: RequestRecord): Promise<CertificateStatus> {
  // An imported request may be one that we cannot read; it is still listed, so that it can be cleaned.
  const subject = await (await loadX509()).readRequest(pem).catch(() => undefined);
  const [der] = fromPem('CERTIFICATE REQUEST', pem);
  return {
    name,
    state: 'requested',
    fingerprint: der && fingerprintOf(der),
    alternativeNames: subject?.alternativeNames ?? [],
    extensions: extensionTexts(subject?.extensions ?? []),
  };
}

function ofCertificate({ name, pem, serial, notAfter, revokedAt }: CertificateRecord): CertificateStatus {
  const certificate = pem === undefined ? undefined : new X509Certificate(pem);
  return {
    name,
    state: revokedAt === undefined ? 'signed' : 'revoked',
    fingerprint: certificate?.fingerprint256,
    alternativeNames: certificate ? alternativeNamesOf(certificate) : [],
    extensions: certificate ? extensionTexts(puppetExtensionsOf(certificate)) : {},
    serial,
    notBefore: certificate && new Date(certificate.validFrom).toISOString(),
    notAfter: new Date(notAfter).toISOString(),
  };
}

/** The certificate that a name is known by: its newest that is on file. */
export async function currentCertificate(records: CaRecords, name: string): Promise<CertificateRecord | undefined> {
  return (await records.certificates.ofName(name)).find(({ pem }) => pem !== undefined);
}

export async function statusOf(records: CaRecords, name: string): Promise<CertificateStatus | undefined> {
  const certificate = await currentCertificate(records, name);
  if (certificate) return ofCertificate(certificate);
  const request = await records.requests.get(name);
  return request && ofRequest(request);
}

export async function requestStatuses(records: CaRecords): Promise<CertificateStatus[]> {
  return Promise.all((await records.requests.list()).map(ofRequest));
}

export async function certificateStatuses(records: CaRecords): Promise<CertificateStatus[]> {
  const onFile = (await records.certificates.list()).filter(({ pem }) => pem !== undefined);
  return onFile.filter(({ name }, index) => name !== onFile[index - 1]?.name).map(ofCertificate);
}
