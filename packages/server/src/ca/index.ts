export { CertificateAuthority, type AuthoritySettings } from './authority.ts';
export { importAuthority } from './import.ts';
export { generateCredentials } from './local-credentials.ts';
export { certificateStatuses, requestStatuses, statusOf, type CertificateStatus } from './status.ts';
