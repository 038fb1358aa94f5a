import type { ParameterReader } from '../parameter-reader.ts';

const CERTIFIABLE = [
  'ssh-dss',
  'ssh-rsa',
  'ssh-ed25519',
  'ecdsa-sha2-nistp256',
  'ecdsa-sha2-nistp384',
  'ecdsa-sha2-nistp521',
];

export const KEY_TYPES: readonly string[] = [
  ...CERTIFIABLE,
  ...CERTIFIABLE.map((type) => `${type}-cert-v01@openssh.com`),
  'sk-ecdsa-sha2-nistp256@openssh.com',
  'sk-ssh-ed25519@openssh.com',
];

const SHORT_NAMES = new Map([
  ['dsa', 'ssh-dss'],
  ['rsa', 'ssh-rsa'],
  ['ed25519', 'ssh-ed25519'],
  ['ecdsa-sk', 'sk-ecdsa-sha2-nistp256@openssh.com'],
  ['ed25519-sk', 'sk-ssh-ed25519@openssh.com'],
]);

/** The `type` parameter under the name that OpenSSH uses. */
export function keyTypeOf(reader: ParameterReader): string | undefined {
  const type = reader.choice('type', [...KEY_TYPES, ...SHORT_NAMES.keys()]);
  return type && (SHORT_NAMES.get(type) ?? type);
}
