import { createHash, createPublicKey, generateKeyPair, webcrypto, type KeyObject } from 'node:crypto';
import { promisify } from 'node:util';
import { problem } from '@bunraku/values';

export type KeyKind = { readonly type: 'ec' } | { readonly type: 'rsa'; readonly bits: number };

export async function generatePrivateKey(kind: KeyKind): Promise<KeyObject> {
  const generate = promisify(generateKeyPair);
  const pair =
    kind.type === 'ec' ? generate('ec', { namedCurve: 'prime256v1' }) : generate('rsa', { modulusLength: kind.bits });
  return (await pair).privateKey;
}

/** Not PKCS #8, since Puppet tells the kinds of key apart by their PEM label. */
export const privateKeyToPem = (key: KeyObject): string =>
  key.export({ format: 'pem', type: key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1' }).toString();

export const publicKeyOf = (key: KeyObject): Buffer => createPublicKey(key).export({ format: 'der', type: 'spki' });

/** A key pair as the X.509 library takes it. */
export async function toSigningKeys(key: KeyObject): Promise<webcrypto.CryptoKeyPair> {
  if (key.asymmetricKeyType !== 'ec' && key.asymmetricKeyType !== 'rsa') {
    throw problem('unsupported-key', `Keys of type ${key.asymmetricKeyType} are not supported; use RSA or EC`);
  }
  const algorithm =
    key.asymmetricKeyType === 'ec'
      ? { name: 'ECDSA', namedCurve: key.export({ format: 'jwk' }).crv! }
      : { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
  const pkcs8 = key.export({ format: 'der', type: 'pkcs8' });
  return {
    privateKey: await webcrypto.subtle.importKey('pkcs8', pkcs8, algorithm, false, ['sign']),
    publicKey: await webcrypto.subtle.importKey('spki', publicKeyOf(key), algorithm, true, ['verify']),
  };
}

export const fingerprintOf = (bytes: Buffer | string): string =>
  createHash('sha256')
    .update(bytes)
    .digest('hex')
    .toUpperCase()
    .replaceAll(/..(?!$)/g, '$&:');
