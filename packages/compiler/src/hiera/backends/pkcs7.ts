/** Opens a PKCS #7 envelope, as `hiera-eyaml` writes it. Errors say why, and never quote the contents. */
import type { KeyObject } from 'node:crypto';

interface Element {
  readonly tag: number;
  readonly body: Buffer;
}

const CIPHERS = new Map([
  ['608648016503040102', 'aes-128-cbc'],
  ['608648016503040116', 'aes-192-cbc'],
  ['60864801650304012a', 'aes-256-cbc'],
  ['2a864886f70d0307', 'des-ede3-cbc'],
]);

const damaged = (): Error => new Error('the encrypted text is damaged');

/** The DER elements that lie side by side in `bytes`. */
function elements(bytes: Buffer | undefined): Element[] {
  if (!bytes) throw damaged();
  const found: Element[] = [];
  for (let at = 0; at < bytes.length;) {
    const short = bytes[at + 1] ?? 0x80;
    const lengthBytes = short < 0x80 ? 0 : short - 0x80;
    const start = at + 2 + lengthBytes;
    if (short === 0x80 || lengthBytes > 4 || start > bytes.length) throw damaged();
    const end = start + (lengthBytes === 0 ? short : bytes.readUIntBE(at + 2, lengthBytes));
    if (end > bytes.length) throw damaged();
    found.push({ tag: bytes[at]!, body: bytes.subarray(start, end) });
    at = end;
  }
  return found;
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
  const [, content] = elements(elements(der)[0]?.body);
  const [, recipients, encrypted] = elements(elements(content?.body)[0]?.body);
  const [, algorithm, ciphertext] = elements(encrypted?.body);
  const [identifier, vector] = elements(algorithm?.body);
  if (!identifier || !vector || !ciphertext) throw damaged();
  const cipher = CIPHERS.get(identifier.body.toString('hex'));
  if (!cipher) throw new Error('its cipher is neither AES-CBC nor Triple DES');
  const secret = elements(recipients?.body)
    .map(({ body }) => unwrapKey(elements(body)[3]?.body ?? body, key))
    .find(Boolean);
  if (!secret) throw new Error('it was encrypted for another key');
  try {
    const decipher = process.getBuiltinModule('node:crypto').createDecipheriv(cipher, secret, vector.body);
    return Buffer.concat([decipher.update(ciphertext.body), decipher.final()]);
  } catch {
    throw damaged();
  }
}
