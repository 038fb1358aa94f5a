/** The CA's whole state, as whoever keeps it hands it in. Keys and certificates are PEM; times are milliseconds since 1970. */

export interface AuthorityRecord {
  /** The CA's certificate, then any that it descends from. */
  readonly certificate: string;
  readonly privateKey: string;
  readonly crl: string;
  /** Grows with every change to the CRL or the authority. */
  readonly crlVersion: number;
}

export type NewAuthority = Omit<AuthorityRecord, 'crlVersion'>;

export interface RequestRecord {
  readonly name: string;
  readonly pem: string;
}

export interface CertificateRecord {
  readonly serial: string;
  readonly name: string;
  /** Absent for a revoked serial number that was imported without its certificate. */
  readonly pem?: string | undefined;
  readonly notAfter: number;
  readonly revokedAt?: number | undefined;
}

/** Each call is atomic and durable, since several servers and commands may act for one CA at once. */
export interface CaRecords {
  readonly authority: {
    get(): Promise<AuthorityRecord | undefined>;
    crlVersion(): Promise<number | undefined>;
    create(authority: NewAuthority): Promise<AuthorityRecord>;
    replace(
      authority: NewAuthority,
      certificates: readonly CertificateRecord[],
      requests: readonly RequestRecord[],
    ): Promise<void>;
    merge(certificates: readonly CertificateRecord[], requests: readonly RequestRecord[]): Promise<void>;
    replaceCrl(expectedVersion: number, crl: string, certificate?: string): Promise<boolean>;
  };
  readonly requests: {
    get(name: string): Promise<RequestRecord | undefined>;
    list(): Promise<RequestRecord[]>;
    count(): Promise<number>;
    add(name: string, pem: string): Promise<boolean>;
    delete(name: string): Promise<boolean>;
  };
  readonly certificates: {
    ofName(name: string): Promise<CertificateRecord[]>;
    list(): Promise<CertificateRecord[]>;
    add(record: CertificateRecord): Promise<void>;
    revoke(serials: readonly string[], at: number): Promise<void>;
    revoked(): Promise<{ serial: string; revokedAt: number }[]>;
    forget(name: string): Promise<void>;
  };
}
