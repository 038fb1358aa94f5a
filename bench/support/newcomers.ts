/** Certificates for nodes that the server has never seen. Enrolling thousands would cost more than their catalogs. */
import { X509Certificate } from 'node:crypto';
import { issuerOf } from '../../packages/pki/src/ca/issuer.ts';
import { childrenOf, readDer, Tag, toPem, writeDer } from '../../packages/pki/src/der.ts';
import { sequence, signed } from '../../packages/pki/src/signing.ts';
import { openStore } from '../../packages/store/src/index.ts';
import { OUR_STORE } from './servers.ts';

const COMMON_NAME = Buffer.from('0603550403', 'hex');
const SET = 0x31;
const SUBJECT_FIELD = 5;

/** Gives a function that makes out a copy of `model` to another name, signed with the key in our server's store. */
export async function certifierLike(model: string): Promise<(name: string) => string> {
  const store = await openStore(OUR_STORE);
  const { key } = issuerOf((await store.authority.get())!);
  await store.close();
  const fields = childrenOf(childrenOf(readDer(new X509Certificate(model).raw)[0])[0]).map(({ bytes }) => bytes);
  return (name) => {
    const subject = sequence(writeDer(SET, [sequence(COMMON_NAME, writeDer(Tag.utf8String, [Buffer.from(name)]))]));
    return toPem('CERTIFICATE', signed(sequence(...fields.with(SUBJECT_FIELD, subject)), key));
  };
}
