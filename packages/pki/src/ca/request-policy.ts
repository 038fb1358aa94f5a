import { createPublicKey } from 'node:crypto';
import { describesNode, extensionName, grantsRights } from '../index.ts';
import { problem, type DiagnosticError } from '@bunraku/values';
import type { Subject } from './x509.ts';

const MIN_RSA_BITS = 2048;

export interface RequestPolicy {
  readonly allowAlternativeNames: boolean;
  readonly allowAuthorizationExtensions: boolean;
}

const otherNames = ({ name, alternativeNames }: Subject): string[] =>
  alternativeNames.filter((alternative) => alternative !== name);

/** Whether it could pose as another machine or gain rights. Only a person signs such a request. */
export const asksForPrivileges = (subject: Subject): boolean =>
  otherNames(subject).length > 0 || subject.extensions.some(({ oid }) => grantsRights(oid));

export function checkRequest(name: string, subject: Subject, policy: RequestPolicy): void {
  const refusal = (reason: string, hint?: string): DiagnosticError =>
    problem('refused-certificate-request', `The request of ${name} ${reason}`, { hint });
  if (subject.name !== name) throw refusal(`is made out to ${JSON.stringify(subject.name)}`);
  const key = createPublicKey({ key: subject.publicKey, format: 'der', type: 'spki' });
  if ((key.asymmetricKeyDetails?.modulusLength ?? MIN_RSA_BITS) < MIN_RSA_BITS) {
    throw refusal(`has a key shorter than ${MIN_RSA_BITS} bits`);
  }
  const others = otherNames(subject);
  if (others.length > 0 && !policy.allowAlternativeNames) {
    throw refusal(`asks for alternative names (${others.join(', ')})`, 'allow_subject_alt_names permits them.');
  }
  if (others.some((other) => !/^[\w.:-]+$/.test(other))) throw refusal('asks for a wildcard or a malformed name');
  const seen = new Set<string>();
  for (const { oid } of subject.extensions) {
    if (seen.has(oid)) throw refusal(`repeats the extension ${extensionName(oid)}`);
    seen.add(oid);
    if (describesNode(oid)) continue;
    if (!grantsRights(oid)) throw refusal(`asks for the extension ${oid}, which is not one of Puppet's`);
    if (!policy.allowAuthorizationExtensions) {
      throw refusal(`asks for the extension ${extensionName(oid)}`, 'allow_authorization_extensions permits it.');
    }
  }
}
