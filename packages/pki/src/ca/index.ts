export { CertificateAuthority, type AuthoritySettings } from './authority.ts';
export { mayAutosign, type AutosignSetting } from './autosign.ts';
export { importAuthority } from './import.ts';
export { generateCredentials, serverCredentials } from './local-credentials.ts';
export type { AuthorityRecord, CaRecords, CertificateRecord, NewAuthority, RequestRecord } from './records.ts';
export { asksForPrivileges } from './request-policy.ts';
export {
  certificateStatuses,
  currentCertificate,
  requestStatuses,
  statusOf,
  type CertificateStatus,
} from './status.ts';
export { Trust } from './trust.ts';
