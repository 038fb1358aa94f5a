import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';

export type SslFile = 'authority' | 'crl' | 'certificate' | 'privateKey' | 'request';

/** A name is also a file name and a DNS name in the certificate, so it has no slash and no wildcard. */
export function checkCertname(name: string): void {
  if (/^[a-z0-9_][a-z0-9_.@:+-]{0,249}$/.test(name) && name !== 'ca') return;
  throw problem('bad-certname', `${JSON.stringify(name)} cannot be the name of a certificate`, {
    hint: "Use lower-case letters, digits, '.', '-' and '_'; 'ca' is reserved.",
  });
}

/** One machine's credentials, laid out as in Puppet's `ssldir`. */
export class SslDirectory {
  constructor(
    readonly root: string,
    readonly certname: string,
  ) {
    checkCertname(certname);
  }

  path(file: SslFile): string {
    const names = {
      authority: 'certs/ca.pem',
      crl: 'crl.pem',
      certificate: `certs/${this.certname}.pem`,
      request: `certificate_requests/${this.certname}.pem`,
      privateKey: `private_keys/${this.certname}.pem`,
    };
    return path.join(this.root, names[file]);
  }

  read(file: SslFile): string | undefined {
    return fs.existsSync(this.path(file)) ? fs.readFileSync(this.path(file), 'utf8') : undefined;
  }

  write(file: SslFile, pem: string): void {
    const target = this.path(file);
    const secret = file === 'privateKey';
    fs.mkdirSync(this.root, { recursive: true });
    fs.mkdirSync(path.dirname(target), { recursive: true, mode: secret ? 0o750 : 0o755 });
    const draft = `${target}.${randomUUID()}`;
    fs.writeFileSync(draft, pem, { mode: secret ? 0o600 : 0o644, flush: true });
    fs.renameSync(draft, target);
  }

  remove(file: SslFile): void {
    fs.rmSync(this.path(file), { force: true });
  }

  /** Writes a file, keeping what it held under another name. */
  supersede(file: SslFile, pem: string): void {
    const previous = this.read(file);
    if (previous === pem) return;
    if (previous !== undefined) fs.linkSync(this.path(file), `${this.path(file)}.until-${Date.now()}`);
    this.write(file, pem);
  }
}
