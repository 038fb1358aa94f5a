import { extensionOid, grantsRights } from '@bunraku/pki';
import {
  asksForPrivileges,
  certificateStatuses,
  currentCertificate,
  mayAutosign,
  requestStatuses,
  statusOf,
  type AutosignSetting,
  type CertificateAuthority,
  type CertificateStatus,
  type Trust,
} from '@bunraku/pki/ca';
import type { Store } from '@bunraku/store';
import { Hash, messageOf, toJson } from '@bunraku/values';
import type { Logger } from 'pino';
import { badRequest, blamingClient, notFound } from '../http/http-error.ts';
import { jsonBody, jsonText, NO_CONTENT, text, type Call, type Reply, type Route } from '../http/route.ts';
import { Slots } from '@bunraku/site/pool';

const MAX_REQUEST_BYTES = 64 * 1024;
const MAX_COMMAND_BYTES = 2 ** 20;
/** Bounds the policy executables that strangers can start. */
const PARALLEL_ENROLMENTS = 8;

export interface CaServices {
  readonly store: Store;
  readonly authority: CertificateAuthority;
  readonly trust: Trust;
  readonly autosign: AutosignSetting;
  /** A machine that enrolled under one of these could pose as the server. */
  readonly serverNames: readonly string[];
  readonly log: Logger;
}

const REFUSALS = ['refused-certificate-request', 'bad-certificate-request', 'bad-certname', 'unknown-certificate'];

/** As a `Hash`, since a serial number may be too large for JavaScript's own JSON. */
function toWire(status: CertificateStatus): Hash {
  const { name, state, fingerprint, alternativeNames, extensions, serial, notBefore, notAfter } = status;
  const names = alternativeNames.map((alternative) => `DNS:${alternative}`);
  const rights = Object.entries(extensions).filter(([key]) => grantsRights(extensionOid(key)!));
  return Hash.of({
    name,
    state,
    fingerprint,
    fingerprints: Hash.of({ SHA256: fingerprint, default: fingerprint }),
    dns_alt_names: names,
    subject_alt_names: names,
    authorization_extensions: new Hash(rights),
    serial_number: serial === undefined ? undefined : BigInt(`0x${serial}`),
    not_before: notBefore,
    not_after: notAfter,
  });
}

function unlessUnchanged({ headers }: Call, changedAt: number, pem: string): Reply {
  const unchanged = Math.floor(changedAt / 1000) * 1000 <= Date.parse(headers['if-modified-since'] ?? '');
  return unchanged
    ? { status: 304 }
    : { ...text(pem), headers: { 'Last-Modified': new Date(changedAt).toUTCString() } };
}

function enrolmentRoutes({ store, authority, trust, autosign, serverNames, log }: CaServices): Route[] {
  const enrolments = new Slots(PARALLEL_ENROLMENTS);

  async function enrol(name: string, pem: string): Promise<void> {
    const subject = await blamingClient(REFUSALS, () => authority.submit(name, pem));
    const eligible = !asksForPrivileges(subject) && !serverNames.includes(name);
    const approved =
      eligible &&
      (await mayAutosign(autosign, name, pem).catch((error: unknown) => log.error({ node: name }, messageOf(error))));
    if (approved) await authority.issue(subject);
    log.info({ node: name }, approved ? 'certificate autosigned' : 'certificate requested');
  }

  return [
    {
      method: 'get',
      path: '/puppet-ca/v1/certificate/:name',
      access: 'anyone',
      async handle({ name }) {
        const pem = name === 'ca' ? trust.bundle : (await currentCertificate(store, name))?.pem;
        if (pem === undefined) throw notFound(`certificate ${name}`);
        return text(pem);
      },
    },
    {
      method: 'get',
      path: '/puppet-ca/v1/certificate_revocation_list/ca',
      access: 'anyone',
      handle: (call) => unlessUnchanged(call, trust.crl.issuedAt, trust.crl.pem),
    },
    {
      method: 'put',
      path: '/puppet-ca/v1/certificate_request/:name',
      access: 'anyone',
      maxBodyBytes: MAX_REQUEST_BYTES,
      async handle({ name, body, signal }) {
        await enrolments.run(() => enrol(name, body.toString()), signal);
        return text('');
      },
    },
    {
      method: 'get',
      path: '/puppet-ca/v1/certificate_request/:name',
      // Puppet shows it to anyone, although it may hold the password that an autosign policy asks for.
      access: 'administrator',
      stock: 'opens',
      async handle({ name }) {
        const request = await store.requests.get(name);
        if (!request) throw notFound(`certificate_request ${name}`);
        return text(request.pem);
      },
    },
    {
      method: 'post',
      path: '/puppet-ca/v1/certificate_renewal',
      access: 'any-certificate',
      stock: 'omits',
      async handle({ caller }) {
        const renewed = await blamingClient(REFUSALS, () => authority.renew(caller!.certificate));
        log.info({ node: caller!.name }, 'certificate renewed');
        return text(renewed.toString());
      },
    },
  ];
}

function administrationRoutes({ store, authority, trust, log }: CaServices): Route[] {
  async function change(action: 'sign' | 'revoke' | 'clean', name: string, { caller }: Call): Promise<boolean> {
    const known = Boolean(await blamingClient<unknown>(REFUSALS, () => authority[action](name)));
    await trust.refresh();
    if (known) log.info({ node: name, action, caller: caller!.name }, 'certificate changed');
    return known;
  }

  const path = '/puppet-ca/v1/certificate_status/:name';
  return [
    {
      method: 'get',
      path,
      access: 'administrator',
      async handle({ name }) {
        const status = await statusOf(store, name);
        if (!status) throw notFound(`certificate ${name}`);
        return jsonText(toJson(toWire(status)));
      },
    },
    {
      method: 'put',
      path,
      access: 'administrator',
      maxBodyBytes: MAX_COMMAND_BYTES,
      async handle(call) {
        const { desired_state: state, ...others } = jsonBody(call);
        if (state !== 'signed' && state !== 'revoked') throw badRequest("desired_state must be 'signed' or 'revoked'");
        if (Object.keys(others).length > 0) throw badRequest(`${Object.keys(others).join(', ')} is not supported`);
        const known =
          (await statusOf(store, call.name)) && (await change(state === 'signed' ? 'sign' : 'revoke', call.name, call));
        if (!known) throw notFound(`certificate ${call.name}`);
        return NO_CONTENT;
      },
    },
    {
      method: 'delete',
      path,
      access: 'administrator',
      async handle(call) {
        if (!(await change('clean', call.name, call))) throw notFound(`certificate ${call.name}`);
        return NO_CONTENT;
      },
    },
    {
      method: 'get',
      path: '/puppet-ca/v1/certificate_statuses/:ignored',
      access: 'administrator',
      async handle({ query }) {
        const wanted = query.oneOf('state', ['any', 'requested', 'signed', 'revoked']);
        const all = [
          ...(await requestStatuses(store)),
          ...(wanted === 'requested' ? [] : await certificateStatuses(store)),
        ];
        return jsonText(toJson(all.filter(({ state }) => wanted === 'any' || state === wanted).map(toWire)));
      },
    },
    {
      method: 'put',
      path: '/puppet-ca/v1/clean',
      access: 'administrator',
      maxBodyBytes: MAX_COMMAND_BYTES,
      async handle(call) {
        const { certnames } = jsonBody(call);
        if (!Array.isArray(certnames) || !certnames.every((name) => typeof name === 'string')) {
          throw badRequest('certnames must be a list of names');
        }
        const unknown = [];
        for (const name of certnames) if (!(await change('clean', name, call))) unknown.push(name);
        return text(unknown.length > 0 ? `Nothing is known of: ${unknown.join(', ')}` : 'Cleaned every name.');
      },
    },
  ];
}

export const caRoutes = (services: CaServices): Route[] => [
  ...enrolmentRoutes(services),
  ...administrationRoutes(services),
];
