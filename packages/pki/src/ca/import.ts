import { createPrivateKey, X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fromPem, privateKeyToPem } from '../index.ts';
import type { AuthorityRecord, CertificateRecord, CaRecords } from './records.ts';
import { messageOf, problem, readSource } from '@bunraku/values';
import { commonNameOf, expiryOf, normalizeSerial } from '../certificate.ts';
import { reissueCrl } from './issuer.ts';
import { signRevocationList, splitRevocationLists } from './revocation-list.ts';
import { termOf } from './term.ts';
import type { Issuer } from './x509.ts';

export interface ImportSummary {
  readonly authority: string;
  readonly certificates: number;
  readonly revoked: number;
  readonly requests: number;
}

function readPem<Content>(file: string, parse: (text: string) => Content): Content {
  const { text } = readSource(file);
  try {
    return parse(text);
  } catch (error) {
    throw problem('bad-import', `Cannot import this file: ${messageOf(error)}`, { at: { file } });
  }
}

function pemFiles(folder: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith('.pem')).map((name) => path.join(folder, name));
}

function readIssuer(cadir: string): Issuer & { bundle: string } {
  const key = readPem(path.join(cadir, 'ca_key.pem'), (text) => {
    if (text.includes('ENCRYPTED')) throw new Error("the key has a passphrase; remove it with 'openssl pkey'");
    return createPrivateKey(text);
  });
  return readPem(path.join(cadir, 'ca_crt.pem'), (text) => {
    const chain = fromPem('CERTIFICATE', text).map((der) => new X509Certificate(der));
    const certificate = chain.find((link) => link.checkPrivateKey(key));
    if (!certificate?.ca) throw new Error('it holds no CA certificate that matches ca_key.pem');
    if (expiryOf(certificate) < Date.now()) throw new Error(`the CA expired on ${certificate.validTo}`);
    return { key, certificate, bundle: [certificate, ...chain.filter((link) => link !== certificate)].join('') };
  });
}

function readSigned(cadir: string, issuer: X509Certificate): CertificateRecord[] {
  return pemFiles(path.join(cadir, 'signed')).map((file) =>
    readPem(file, (text) => {
      const certificate = new X509Certificate(text);
      if (!certificate.verify(issuer.publicKey)) throw new Error('another CA signed it');
      const serial = normalizeSerial(certificate.serialNumber);
      return { serial, name: commonNameOf(certificate), pem: certificate.toString(), notAfter: expiryOf(certificate) };
    }),
  );
}

/** It also lists certificates that were renewed or deleted. They are still valid, so they must stay revocable. */
function readInventory(cadir: string): CertificateRecord[] {
  const file = path.join(cadir, 'inventory.txt');
  const text = fs.existsSync(file) ? readSource(file).text : '';
  return Array.from(text.matchAll(/^(0x[\da-f]+) \S+ ([\d-]+T[\d:]+)\S* .*CN=([^/\r\n]+)/gim), (match) => ({
    serial: normalizeSerial(match[1]!),
    name: match[3]!,
    notAfter: Date.parse(`${match[2]}Z`),
  }));
}

function isSameAuthority({ certificate, key }: Issuer, record: AuthorityRecord): boolean {
  const held = new X509Certificate(record.certificate);
  return held.subject === certificate.subject && held.checkPrivateKey(key);
}

/**
 * Makes the CA in a Puppet `cadir` the store's. The folder is only read. If the store holds that CA already, it keeps
 * what it has signed and revoked since; another CA is discarded only if `replace`.
 */
export async function importAuthority(records: CaRecords, cadir: string, replace: boolean): Promise<ImportSummary> {
  const issuer = readIssuer(cadir);
  const held = await records.authority.get();
  const again = held !== undefined && isSameAuthority(issuer, held);
  if (held && !again && !replace) {
    throw problem('authority-exists', 'The store already holds another CA', {
      hint: '--replace discards it for good, with its key and every certificate that it signed.',
    });
  }
  const { own, others } = readPem(path.join(cadir, 'ca_crl.pem'), (text) => {
    const lists = splitRevocationLists(text, issuer.certificate);
    if (!lists.own) throw new Error('it holds no revocation list of this CA');
    return { own: lists.own, others: lists.others };
  });
  const signed = readSigned(cadir, issuer.certificate);
  const bySerial = new Map([...readInventory(cadir), ...signed].map((record) => [record.serial, record]));
  bySerial.delete(normalizeSerial(issuer.certificate.serialNumber));
  const revocations = [...new Map(own.revocations.map((entry) => [entry.serial, entry])).values()];
  for (const { serial, revokedAt } of revocations) {
    const known = bySerial.get(serial);
    // One that was cleaned, and is no longer on file, must not hold its name against a new machine.
    bySerial.set(serial, known?.pem ? { ...known, revokedAt } : { serial, name: '', notAfter: revokedAt, revokedAt });
  }
  const requests = pemFiles(path.join(cadir, 'requests')).map((file) => ({
    name: path.basename(file, '.pem'),
    pem: readSource(file).text,
  }));
  if (again) {
    await records.authority.merge([...bySerial.values()], requests);
    const outlastsOurs = termOf(issuer.bundle).endsAt > termOf(held.certificate).endsAt;
    await reissueCrl(records, { number: own.number, others, bundle: outlastsOurs ? issuer.bundle : undefined });
  } else {
    const crl = signRevocationList(issuer, { issuedAt: Date.now(), number: own.number + 1n, revocations }) + others;
    const authority = { certificate: issuer.bundle, privateKey: privateKeyToPem(issuer.key), crl };
    await records.authority.replace(authority, [...bySerial.values()], requests);
  }
  return {
    authority: commonNameOf(issuer.certificate),
    certificates: signed.length,
    revoked: revocations.length,
    requests: requests.length,
  };
}
