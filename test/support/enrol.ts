import path from 'node:path';
import { createCertificateRequest } from '../../packages/pki/src/certificate-request.ts';
import { generatePrivateKey, privateKeyToPem } from '../../packages/pki/src/index.ts';
import { scratch } from './scratch.ts';
import type { Server } from './server.ts';

/** Sends a request for a new key. `signed` is the identity if it was signed at once. */
export async function enrol(
  server: Server,
  name: string,
  { certname = name, alternativeNames = [] as string[], attributes = '' } = {},
) {
  const key = await generatePrivateKey({ type: 'ec' });
  const csrAttributes = path.join(scratch({ 'a.yaml': attributes }), 'a.yaml');
  const body = await createCertificateRequest(key, { certname, alternativeNames, csrAttributes });
  const submit = () => server.call('PUT', `/puppet-ca/v1/certificate_request/${name}`, { body });
  const fetch = async () => {
    const { status, text } = await server.call('GET', `/puppet-ca/v1/certificate/${name}`);
    return status === 200 ? { cert: text, key: privateKeyToPem(key) } : undefined;
  };
  const { status, text } = await submit();
  return { status, text, submit, fetch, signed: await fetch() };
}
