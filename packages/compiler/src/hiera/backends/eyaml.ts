/** `ENC[PKCS7,…]` in data files. */
import { isUtf8 } from 'node:buffer';
import type { KeyObject } from 'node:crypto';
import path from 'node:path';
import type { FileCache, Host } from '@bunraku/host';
import { openEnvelope } from '@bunraku/pki/envelope';
import { binaryStringOf, Hash, isArray, messageOf, problem, stringify, type Value } from '@bunraku/values';

const MAX_CACHED_SECRETS = 10_000;

/** RSA takes about a millisecond a value, so what a key has opened is remembered with it. */
class PrivateKey {
  private readonly key: KeyObject;
  private readonly opened = new Map<string, Buffer>();

  constructor(pem: string, origin: string) {
    try {
      this.key = process.getBuiltinModule('node:crypto').createPrivateKey(pem);
    } catch {
      throw new Error(`${origin} does not hold a private key in PEM form without a passphrase`);
    }
  }

  open(base64: string): Buffer {
    let plain = this.opened.get(base64);
    if (!plain) {
      if (this.opened.size >= MAX_CACHED_SECRETS) this.opened.clear();
      this.opened.set(base64, (plain = openEnvelope(Buffer.from(base64, 'base64'), this.key)));
    }
    return plain;
  }
}

const readKeyFile = (file: string, host: Host): PrivateKey => new PrivateKey(host.readSource(file).text, file);

const keysFromVariables = new Map<string, PrivateKey>();

function privateKey(options: Hash, files: FileCache): PrivateKey {
  for (const [option, encoding] of [
    ['pkcs7_private_key_env_var', 'utf8'],
    ['pkcs7_b64_private_key_env_var', 'base64'],
  ] as const) {
    const name = options.get(option);
    const text = typeof name === 'string' ? process.env[name] : undefined;
    if (text === undefined) continue;
    const key = keysFromVariables.get(text) ?? new PrivateKey(Buffer.from(text, encoding).toString(), stringify(name!));
    keysFromVariables.set(text, key);
    return key;
  }
  const file = path.resolve(stringify(options.get('pkcs7_private_key') ?? 'keys/private_key.pkcs7.pem'));
  const key = files.read(file, readKeyFile);
  if (!key) throw new Error(`there is no private key at ${file} (the option pkcs7_private_key)`);
  return key;
}

const ENCRYPTED = /ENC\[(?:(\w+),)?([a-zA-Z0-9+/ =\n]+?)\]/;

function decryptText(text: string, options: Hash, files: FileCache): string {
  const pieces = text.split(ENCRYPTED) as (string | undefined)[];
  const parts = pieces.flatMap((piece = '', index) => {
    if (index % 3 !== 2) return index % 3 === 0 ? Buffer.from(piece) : [];
    const method = pieces[index - 1] ?? stringify(options.get('encrypt_method') ?? 'PKCS7');
    if (method.toUpperCase() !== 'PKCS7') throw new Error(`the method ${method} is not supported, only PKCS7`);
    return privateKey(options, files).open(piece);
  });
  const bytes = Buffer.concat(parts);
  // A folded block ends in a newline that is not part of the secret.
  const plain = Buffer.from(bytes.toString('latin1').replace(/(?:\r\n?|\n)$/, ''), 'latin1');
  return isUtf8(plain) ? plain.toString() : binaryStringOf(plain);
}

/** Decrypts every string in the value of `key`; hash keys are never encrypted. */
export function decrypt(value: Value, key: string, options: Hash, files: FileCache): Value {
  if (isArray(value)) return value.map((item) => decrypt(item, key, options, files));
  if (value instanceof Hash)
    return new Hash([...value].map(([name, item]) => [name, decrypt(item, key, options, files)]));
  if (typeof value !== 'string' || !/ENC\[.*?\]/.test(value)) return value;
  try {
    return decryptText(value, options, files);
  } catch (error) {
    throw problem('cannot-decrypt', `Cannot decrypt the value of '${key}': ${messageOf(error)}`);
  }
}
