import fs from 'node:fs';
import path from 'node:path';
import type { SecureContext } from 'node:tls';
import type { ExternalTrust } from '@bunraku/site';
import type { ClassifierOptions } from '@bunraku/site/classifier';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

function sourceOf(settings: Settings): ClassifierOptions['source'] {
  const command = settings.get('external_nodes').trim();
  const external = command !== 'none' && command !== '' && settings.get('node_terminus') === 'exec';
  // Puppet splits the command at spaces, which would cut a path that has one.
  const words = (): string[] => (fs.existsSync(command) ? [path.resolve(command)] : command.split(/\s+/));
  return settings.get('enc') ?? (external ? words() : undefined);
}

/** With this machine's certificate and its CA, if it has them, so that another server can be the classifier. */
function secureContext(settings: Settings): SecureContext | undefined {
  const own = `${settings.get('certname')}.pem`;
  const files = [`certs/${own}`, `private_keys/${own}`, 'certs/ca.pem'];
  const paths = files.map((file) => path.join(settings.get('ssldir'), file));
  if (!paths.every((file) => fs.existsSync(file))) return undefined;
  // Loaded only now, since every compile passes through this file.
  const tls = process.getBuiltinModule('node:tls');
  const [cert, key, siteAuthority = ''] = paths.map((file) => fs.readFileSync(file, 'utf8'));
  // Naming any authority replaces Node's own list, and the variable that extends it.
  const extra = process.env.NODE_EXTRA_CA_CERTS ? [fs.readFileSync(process.env.NODE_EXTRA_CA_CERTS, 'utf8')] : [];
  return tls.createSecureContext({ cert, key, ca: [siteAuthority, ...extra, ...tls.rootCertificates] });
}

export function externalTrust(settings: Settings): ExternalTrust | undefined {
  const command = settings.get('trusted_external_command');
  return command === undefined ? undefined : { command, timeoutSeconds: settings.get('enc_timeout') };
}

const CONTEXT_LIFETIME_MS = 60_000;

export function classifierOptions(settings: Settings, log: Log): Omit<ClassifierOptions, 'store'> {
  // Making a context takes tens of milliseconds, and the certificate in it is renewed now and then.
  let made: { at: number; context: SecureContext | undefined } | undefined;
  return {
    source: sourceOf(settings),
    timeoutSeconds: settings.get('enc_timeout'),
    log,
    secureContext() {
      if (!made || Date.now() - made.at > CONTEXT_LIFETIME_MS) {
        made = { at: Date.now(), context: secureContext(settings) };
      }
      return made.context;
    },
  };
}
