import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { AuthorityRecord, CaRecords } from './records.ts';
import { signRevocationList, splitRevocationLists } from './revocation-list.ts';
import type { Issuer } from './x509.ts';

export const issuerOf = ({ certificate, privateKey }: Pick<AuthorityRecord, 'certificate' | 'privateKey'>): Issuer => ({
  certificate: new X509Certificate(certificate),
  key: createPrivateKey(privateKey),
});

/** What another copy of the same CA brings. */
interface Imported {
  readonly number: bigint;
  /** The lists of the CAs above it. */
  readonly others: string;
  /** Undefined to keep the certificates that are on record. */
  readonly bundle: string | undefined;
}

/** Issues a list of every revocation on record, numbered after the last, and starts again if another process was quicker. */
export async function reissueCrl(records: CaRecords, imported?: Imported): Promise<void> {
  for (;;) {
    const record = (await records.authority.get())!;
    const issuer = issuerOf(record);
    const { own, others } = splitRevocationLists(record.crl, issuer.certificate);
    const [held, brought] = [own?.number ?? 0n, imported?.number ?? 0n];
    const list = signRevocationList(issuer, {
      // A second ahead, so that it is newer than a copy fetched earlier in this one.
      issuedAt: Date.now() + 1000,
      number: 1n + (held > brought ? held : brought),
      revocations: await records.certificates.revoked(),
    });
    const lists = list + (imported?.others ?? others);
    if (await records.authority.replaceCrl(record.crlVersion, lists, imported?.bundle)) return;
  }
}
