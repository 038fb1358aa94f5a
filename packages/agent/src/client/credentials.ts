import { createPrivateKey, X509Certificate, type KeyObject } from 'node:crypto';
import fs from 'node:fs';
import { createSecureContext } from 'node:tls';
import {
  fingerprintOf,
  fromPem,
  generatePrivateKey,
  privateKeyToPem,
  SslDirectory,
  toPem,
  type KeyKind,
  type SslFile,
} from '@bunraku/pki';
import { messageOf, problem, type Log } from '@bunraku/values';
import {
  Connection,
  explanationIn,
  Unreachable,
  type ConnectionOptions,
  type Endpoint,
  type Request,
  type Response,
  type TlsOptions,
} from './connection.ts';

export interface CredentialSettings {
  readonly ssldir: string;
  readonly certname: string;
  readonly keyKind: KeyKind;
  readonly alternativeNames: readonly string[];
  /** The path of csr_attributes.yaml, which need not exist. */
  readonly csrAttributes: string;
  /** The path of the file that gives it names for OIDs, which need not exist either. */
  readonly oidMappingFile?: string | undefined;
  /** What the CA's certificate must hash to when it is first fetched. */
  readonly caFingerprint: string | undefined;
  readonly checkRevocation: boolean;
  readonly caRefreshSeconds: number;
  readonly crlRefreshSeconds: number;
  /** How long before it expires the certificate is renewed; 0 for never. */
  readonly renewalSeconds: number;
}

const CRL_PATH = 'certificate_revocation_list/ca';

/** Node reads only the first list in a text. */
const splitLists = (pem: string): string[] => fromPem('X509 CRL', pem).map((der) => toPem('X509 CRL', der));

/** The agent's key and certificate and its trust in the CA: getting them, and keeping them current. */
export class Credentials {
  private readonly files: SslDirectory;
  private readonly log: Log;

  constructor(
    private readonly settings: CredentialSettings,
    private readonly options: ConnectionOptions,
  ) {
    this.files = new SslDirectory(settings.ssldir, settings.certname);
    this.log = options.log;
  }

  get complete(): boolean {
    const needed: SslFile[] = ['authority', 'privateKey', 'certificate'];
    if (this.settings.checkRevocation) needed.push('crl');
    return needed.every((file) => fs.existsSync(this.files.path(file)));
  }

  /** With whatever there is so far. */
  tls(): TlsOptions {
    const [ca, crl, cert, key] = (['authority', 'crl', 'certificate', 'privateKey'] as const).map((file) =>
      this.files.read(file),
    );
    return {
      ca,
      crl: this.settings.checkRevocation && crl !== undefined ? splitLists(crl) : undefined,
      ...(cert !== undefined && key !== undefined && { cert, key }),
    };
  }

  /** Of the certificate, or else of the request; undefined if there is neither. */
  fingerprint(): string | undefined {
    const [request] = fromPem('CERTIFICATE REQUEST', this.files.read('request') ?? '');
    return this.certificate()?.fingerprint256 ?? (request && fingerprintOf(request));
  }

  certificate(): X509Certificate | undefined {
    return this.parse('certificate', (pem) => new X509Certificate(pem));
  }

  /** One attempt to get whatever is missing. False means that the request waits to be signed. */
  async enrol(ca: Endpoint): Promise<boolean> {
    if (this.files.read('authority') === undefined) await this.fetchAuthority(ca);
    if (this.settings.checkRevocation && this.files.read('crl') === undefined) {
      this.saveCrl((await this.call(ca, { path: CRL_PATH })).body);
    }
    if (this.certificate() && this.privateKey()) return true;
    if (this.certificate()) {
      throw problem('missing-key', `There is a certificate but no key in ${this.files.path('privateKey')}`);
    }

    const { certname } = this.settings;
    const key = this.privateKey() ?? (await this.createKey());
    const content = this.files.read('request') ?? (await this.createRequest(key));
    const submitted = await this.call(ca, {
      method: 'PUT',
      path: `certificate_request/${certname}`,
      body: { type: 'text/plain', content },
      // A request that has been signed since the last attempt is refused, too.
      tolerate: [400],
    });
    const fetched = await this.call(ca, { path: `certificate/${certname}`, tolerate: [404] });
    if (fetched.status !== 404) {
      this.saveCertificate(fetched.body);
      this.files.remove('request');
      this.log({ level: 'info', message: `Downloaded the certificate of ${certname}` });
      return true;
    }
    if (submitted.status === 400) {
      // The next attempt then asks afresh, with whatever has been mended since.
      this.files.remove('request');
      this.log({ level: 'warning', message: `The CA refused the request: ${explanationIn(submitted.body)}` });
    } else {
      this.log({
        level: 'notice',
        message: `The request of ${certname} has not been signed yet: (SHA256) ${this.fingerprint()}`,
      });
    }
    return false;
  }

  /** A failure is only a warning, since what we have may well still work. */
  async maintain(ca: Endpoint): Promise<void> {
    const warn = (task: string) => (error: unknown) =>
      this.log({ level: 'warning', message: `Could not ${task}: ${messageOf(error)}` });
    await this.refreshAuthority(ca).catch(warn("refresh the CA's certificate"));
    await this.refreshCrl(ca).catch(warn('refresh the certificate revocation list'));
    await this.renew(ca).catch(warn('renew the certificate'));
  }

  /** Over a verified connection, so only the CA that is trusted already can hand out its next certificate. */
  private async refreshAuthority(ca: Endpoint): Promise<void> {
    const file = this.files.path('authority');
    if (Date.now() - fs.statSync(file).mtimeMs < this.settings.caRefreshSeconds * 1000) return;
    const bundle = (await this.call(ca, { path: 'certificate/ca' })).body.toString();
    const own = this.certificate()!;
    if (!fromPem('CERTIFICATE', bundle).some((der) => own.verify(new X509Certificate(der).publicKey))) {
      throw new Error("what the server sent did not sign this machine's certificate");
    }
    this.files.supersede('authority', bundle);
    fs.utimesSync(file, new Date(), new Date());
  }

  private async refreshCrl(ca: Endpoint): Promise<void> {
    if (!this.settings.checkRevocation) return;
    const file = this.files.path('crl');
    const { mtime } = fs.statSync(file);
    if (Date.now() - mtime.getTime() < this.settings.crlRefreshSeconds * 1000) return;
    const askedAt = new Date();
    const request = { path: CRL_PATH, headers: { 'If-Modified-Since': mtime.toUTCString() }, tolerate: [304] };
    const response = await this.call(ca, request).catch((error: unknown) => {
      // An expired list fails every handshake, including the one that would replace it.
      if (!(error instanceof Unreachable && error.reason === 'CRL_HAS_EXPIRED')) throw error;
      return this.call(ca, { path: CRL_PATH }, { ...this.tls(), crl: undefined });
    });
    if (response.status !== 304) this.saveCrl(response.body);
    fs.utimesSync(file, askedAt, askedAt);
  }

  private async renew(ca: Endpoint): Promise<void> {
    const { renewalSeconds } = this.settings;
    const { validTo } = this.certificate()!;
    if (renewalSeconds === 0 || Date.parse(validTo) - Date.now() > renewalSeconds * 1000) return;
    const body = { type: 'text/plain', content: '' };
    const response = await this.call(ca, { method: 'POST', path: 'certificate_renewal', body, tolerate: [404] });
    if (response.status === 404) throw new Error(`the CA does not offer renewal, and it expires on ${validTo}`);
    this.saveCertificate(response.body);
    this.log({ level: 'info', message: `Renewed the certificate until ${this.certificate()!.validTo}` });
  }

  /** The one request in which the server cannot be verified. */
  private async fetchAuthority(ca: Endpoint): Promise<void> {
    const { body } = await this.call(ca, { path: 'certificate/ca' }, { rejectUnauthorized: false });
    const [first] = fromPem('CERTIFICATE', body.toString());
    if (!first) throw problem('bad-certificate', 'The CA answered with something other than its certificate');
    // Puppet's fingerprint is of the whole text, so that nothing can be slipped into the bundle.
    const fingerprint = fingerprintOf(body);
    const expected = this.settings.caFingerprint?.replaceAll(':', '').toUpperCase();
    if (expected !== undefined && expected !== fingerprint.replaceAll(':', '')) {
      throw problem('wrong-authority', `The CA's certificate has the fingerprint ${fingerprint}, not ca_fingerprint`);
    }
    this.files.write('authority', body.toString());
    this.log({ level: 'info', message: `Trusting the CA with the fingerprint (SHA256) ${fingerprint}` });
  }

  private saveCrl(body: Buffer): void {
    const crl = splitLists(body.toString());
    if (crl.length === 0)
      throw problem('bad-certificate', 'The CA answered with something other than a revocation list');
    // Throws if a list is damaged, which would otherwise fail every later connection.
    createSecureContext({ crl });
    this.files.write('crl', body.toString());
  }

  private saveCertificate(body: Buffer): void {
    const { certname } = this.settings;
    if (!new X509Certificate(body).checkPrivateKey(this.privateKey()!)) {
      throw problem('certificate-mismatch', `The CA's certificate for ${certname} does not match this machine's key`, {
        hint: `If the machine was rebuilt, run 'bunraku ca clean ${certname}' on the server.`,
      });
    }
    this.files.write('certificate', body.toString());
  }

  private privateKey(): KeyObject | undefined {
    return this.parse('privateKey', createPrivateKey);
  }

  private async createKey(): Promise<KeyObject> {
    this.log({ level: 'info', message: `Creating a key for ${this.settings.certname}` });
    const key = await generatePrivateKey(this.settings.keyKind);
    this.files.remove('request');
    this.files.write('privateKey', privateKeyToPem(key));
    return key;
  }

  /** Kept, so that the fingerprint which an operator compares is the same on every attempt. */
  private async createRequest(key: KeyObject): Promise<string> {
    const pem = await (await import('@bunraku/pki/request')).createCertificateRequest(key, this.settings);
    this.files.write('request', pem);
    return pem;
  }

  private parse<Content>(file: SslFile, read: (pem: string) => Content): Content | undefined {
    const pem = this.files.read(file);
    try {
      return pem === undefined ? undefined : read(pem);
    } catch (error) {
      throw problem('bad-certificate', `Cannot read ${this.files.path(file)}: ${messageOf(error)}`);
    }
  }

  private async call(ca: Endpoint, request: Omit<Request, 'accept'>, tls = this.tls()): Promise<Response<Buffer>> {
    const connection = new Connection(ca, tls, this.options);
    try {
      return await connection.request({ ...request, path: `/puppet-ca/v1/${request.path}`, accept: 'text/plain' });
    } finally {
      connection.close();
    }
  }
}
