import type { X509Certificate } from 'node:crypto';
import { checkCertname, generatePrivateKey, privateKeyToPem } from '../index.ts';
import type { AuthorityRecord, CaRecords } from './records.ts';
import { problem, type DiagnosticError } from '@bunraku/values';
import { expiryOf, normalizeSerial } from '../certificate.ts';
import { loadX509 } from './load-x509.ts';
import { checkRequest, type RequestPolicy } from './request-policy.ts';
import { issuerOf, reissueCrl } from './issuer.ts';
import { CRL_LIFETIME_MS, signRevocationList, splitRevocationLists } from './revocation-list.ts';
import { termOf, withNewTerm, type Term } from './term.ts';
import type { Subject } from './x509.ts';

/** Anyone who can reach the server can leave a request. */
const MAX_PENDING_REQUESTS = 10_000;

export interface AuthoritySettings extends RequestPolicy {
  readonly certificateSeconds: number;
}

const refusal = (message: string, hint?: string): DiagnosticError =>
  problem('refused-certificate-request', message, { hint });

/** The CA. All its state is in its records, so any number of servers and commands may act for it at once. */
export class CertificateAuthority {
  constructor(
    private readonly records: CaRecords,
    private readonly settings: AuthoritySettings,
  ) {}

  /** Does nothing if another process got there first. An EC key makes a first start, and every handshake, quick. */
  async create(serverName: string): Promise<void> {
    const key = await generatePrivateKey({ type: 'ec' });
    const { createRootCertificate } = await loadX509();
    const certificate = await createRootCertificate(`bunraku CA: ${serverName}`.slice(0, 64), key);
    await this.records.authority.create({
      certificate: certificate.toString(),
      privateKey: privateKeyToPem(key),
      crl: signRevocationList({ certificate, key }, { issuedAt: Date.now(), number: 0n, revocations: [] }),
    });
  }

  async record(): Promise<AuthorityRecord> {
    const record = await this.records.authority.get();
    if (record) return record;
    throw problem('no-authority', 'The store holds no CA yet', {
      hint: "Start 'bunraku server' once, or run 'bunraku ca import'; give this command the same database and vardir.",
    });
  }

  /** Keeps a request until it is signed, and gives what it asks for. The same machine may send it again. */
  async submit(name: string, pem: string): Promise<Subject> {
    checkCertname(name);
    await this.checkFree(name);
    const subject = await this.readRequest(name, pem);
    const pending = await this.records.requests.get(name);
    if (!pending && (await this.records.requests.count()) >= MAX_PENDING_REQUESTS) {
      throw refusal(`${MAX_PENDING_REQUESTS} requests are already waiting to be signed`);
    }
    if (!pending && (await this.records.requests.add(name, pem))) {
      // Another request for the name may have been signed since the first look.
      await this.checkFree(name).catch(async (error: unknown) => {
        await this.records.requests.delete(name);
        throw error;
      });
      return subject;
    }
    const kept = pending ?? (await this.records.requests.get(name));
    const { readRequest } = await loadX509();
    if (kept && (await readRequest(kept.pem)).publicKey.equals(subject.publicKey)) return subject;
    throw refusal(`${name} already has a request with another key`, `Run 'bunraku ca clean ${name}' to drop it.`);
  }

  async sign(name: string): Promise<X509Certificate> {
    const request = await this.records.requests.get(name);
    if (!request) throw problem('unknown-certificate', `There is no request from ${name}`);
    await this.checkFree(name);
    return this.issue(await this.readRequest(name, request.pem));
  }

  /** Asks no questions: the caller has decided that `subject` is to be certified. */
  async issue(subject: Subject): Promise<X509Certificate> {
    const { createCertificate } = await loadX509();
    const lifetimeMs = this.settings.certificateSeconds * 1000;
    const certificate = await createCertificate(issuerOf(await this.record()), subject, lifetimeMs);
    await this.records.certificates.add({
      serial: normalizeSerial(certificate.serialNumber),
      name: subject.name,
      pem: certificate.toString(),
      notAfter: expiryOf(certificate),
    });
    return certificate;
  }

  /** The same name, key and extensions for another term. The old certificate stays valid until it expires. */
  async renew(current: X509Certificate): Promise<X509Certificate> {
    const subject = (await loadX509()).holderOf(current);
    const isInGoodStanding = async (): Promise<boolean> =>
      (await this.records.certificates.ofName(subject.name)).some(
        ({ serial, revokedAt }) => serial === normalizeSerial(current.serialNumber) && revokedAt === undefined,
      );
    if (await isInGoodStanding()) {
      const renewed = await this.issue(subject);
      // A revocation that came while it was being signed has missed it.
      if (await isInGoodStanding()) return renewed;
      await this.records.certificates.revoke([normalizeSerial(renewed.serialNumber)], Date.now());
      await this.refreshCrl();
    }
    throw refusal(`The certificate of ${subject.name} is revoked, or is not on record`);
  }

  /** Revokes every certificate that the name holds. False if it has none. */
  async revoke(name: string): Promise<boolean> {
    // Looks again, since a renewal may have added one meanwhile.
    for (;;) {
      const held = await this.records.certificates.ofName(name);
      const valid = held.filter(({ revokedAt }) => revokedAt === undefined).map(({ serial }) => serial);
      if (valid.length === 0) {
        await this.refreshCrl();
        return held.length > 0;
      }
      await this.records.certificates.revoke(valid, Date.now());
    }
  }

  /** Revokes, and frees the name for another machine. False if nothing was known of it. */
  async clean(name: string): Promise<boolean> {
    const revoked = await this.revoke(name);
    await this.records.certificates.forget(name);
    return (await this.records.requests.delete(name)) || revoked;
  }

  /** Issues the CRL again if it lacks a revocation, or has less than half its life left. */
  async refreshCrl(): Promise<void> {
    const record = await this.record();
    const { own } = splitRevocationLists(record.crl, issuerOf(record).certificate);
    const isWhole = own?.revocations.length === (await this.records.certificates.revoked()).length;
    if (!isWhole || own.expiresAt - Date.now() < CRL_LIFETIME_MS / 2) await reissueCrl(this.records);
  }

  /** Gives the CA's certificate a new term if the present one nears its end and is ours to extend. */
  async extendTerm(): Promise<Term> {
    const record = await this.record();
    const term = termOf(record.certificate);
    if (!term.nearsItsEnd || !term.isOurs) return term;
    const certificate = withNewTerm(issuerOf(record)).toString();
    await this.records.authority.replaceCrl(record.crlVersion, record.crl, certificate);
    return this.extendTerm();
  }

  /** Refuses a name that has a certificate, even a revoked one. */
  async checkFree(name: string): Promise<void> {
    const [held] = await this.records.certificates.ofName(name);
    if (!held) return;
    const state = held.revokedAt === undefined ? 'signed' : 'revoked';
    throw refusal(`${name} already has a ${state} certificate`, `Run 'bunraku ca clean ${name}' to free the name.`);
  }

  private async readRequest(name: string, pem: string): Promise<Subject> {
    const subject = await (await loadX509()).readRequest(pem);
    checkRequest(name, subject, this.settings);
    return subject;
  }
}
