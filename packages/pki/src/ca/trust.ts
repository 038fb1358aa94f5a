import { X509Certificate } from 'node:crypto';
import type { AuthorityRecord, CaRecords } from './records.ts';
import { splitRevocationLists } from './revocation-list.ts';

/** What a running server knows of its CA without asking the store: all that a request needs. */
export class Trust {
  bundle!: string;
  issuer!: X509Certificate;
  crl!: { readonly pem: string; readonly issuedAt: number };

  private version!: number;
  private revoked!: ReadonlySet<string>;

  constructor(
    private readonly records: CaRecords,
    record: AuthorityRecord,
  ) {
    this.adopt(record);
  }

  isRevoked(serial: string): boolean {
    return this.revoked.has(serial);
  }

  /** Picks up what other processes have changed. */
  async refresh(): Promise<void> {
    if ((await this.records.authority.crlVersion()) === this.version) return;
    const record = await this.records.authority.get();
    if (record && record.crlVersion > this.version) this.adopt(record);
  }

  private adopt({ certificate, crl, crlVersion }: AuthorityRecord): void {
    const issuer = new X509Certificate(certificate);
    const { issuedAt, revocations } = splitRevocationLists(crl, issuer).own!;
    this.bundle = certificate;
    this.issuer = issuer;
    this.crl = { pem: crl, issuedAt };
    this.revoked = new Set(revocations.map(({ serial }) => serial));
    this.version = crlVersion;
  }
}
