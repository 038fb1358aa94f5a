/** Opens a PKCS #7 envelope, as `hiera-eyaml` writes it. Errors say why, and never quote the contents. */
import type { KeyObject } from 'node:crypto';
import { readDer, type DerElement } from './der.ts';

const CIPHERS = new Map([
  ['608648016503040102', 'aes-128-cbc'],
  ['608648016503040116', 'aes-192-cbc'],
  ['60864801650304012a', 'aes-256-cbc'],
  ['2a864886f70d0307', 'des-ede3-cbc'],
]);

const damaged = (): Error => new Error('the encrypted text is damaged');

function elements(bytes: Buffer | undefined): DerElement[] {
  if (!bytes) throw damaged();
  try {
    return readDer(bytes);
  } catch {
    throw damaged();
  }
}

/**
 * Undefined when it was wrapped for another key. Node 20 refuses PKCS #1 v1.5 decryption, because a service that
 * decrypts strangers' messages leaks through its timing; these come from the site's own code, so we unpad here.
 */
function unwrapKey(wrapped: Buffer, key: KeyObject): Buffer | undefined {
  const { privateDecrypt, constants } = process.getBuiltinModule('node:crypto');
  let padded: Buffer;
  try {
    padded = privateDecrypt({ key, padding: constants.RSA_NO_PADDING }, wrapped);
  } catch {
    return undefined;
  }
  const end = padded.indexOf(0, 2);
  return padded[0] === 0 && padded[1] === 2 && end >= 10 ? padded.subarray(end + 1) : undefined;
}

export function openEnvelope(der: Buffer, key: KeyObject): Buffer {
  const [, envelope] = elements(elements(der)[0]?.content);
  const [, recipients, encrypted] = elements(elements(envelope?.content)[0]?.content);
  const [, algorithm, ciphertext] = elements(encrypted?.content);
  const [identifier, vector] = elements(algorithm?.content);
  if (!identifier || !vector || !ciphertext) throw damaged();
  const cipher = CIPHERS.get(identifier.content.toString('hex'));
  if (!cipher) throw new Error('its cipher is neither AES-CBC nor Triple DES');
  const secret = elements(recipients?.content)
    .map(({ content }) => unwrapKey(elements(content)[3]?.content ?? content, key))
    .find(Boolean);
  if (!secret) throw new Error('it was encrypted for another key');
  try {
    const decipher = process.getBuiltinModule('node:crypto').createDecipheriv(cipher, secret, vector.content);
    return Buffer.concat([decipher.update(ciphertext.content), decipher.final()]);
  } catch {
    throw damaged();
  }
}
