import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Installation } from './installation.ts';

const LOOKUP_TIMEOUT_MS = 30_000;

/** As Facter asks. Node's own look-up does not give the canonical name. */
const canonicalName = (host: string): string | undefined =>
  spawnSync('getent', ['ahosts', host], { encoding: 'utf8', timeout: LOOKUP_TIMEOUT_MS })
    .stdout?.split('\n', 1)[0]!
    .split(/\s+/)[2];

/** An agent without a `certname` enrolled under its fqdn, which tells what DNS said even while DNS is silent. */
function enrolledName(puppet: Installation, host: string): string | undefined {
  const folder = path.join(puppet.settings('agent').get('ssldir'), 'private_keys');
  if (puppet.entries('agent').has('certname') || !fs.existsSync(folder)) return undefined;
  const names = fs.readdirSync(folder).map((file) => path.basename(file, '.pem'));
  const qualified = names.filter((name) => name.startsWith(`${host.toLowerCase()}.`));
  return qualified.length === 1 && !names.includes(puppet.certname) ? qualified[0] : undefined;
}

/** The domain that Puppet's facts had from DNS, where local files would give ours another or none. */
export function domainFromDns(puppet: Installation): string | undefined {
  const host = os.hostname();
  if (host.includes('.')) return undefined;
  const canonical = canonicalName(host);
  const name = canonical?.startsWith(`${host}.`) ? canonical : enrolledName(puppet, host);
  return name === undefined || name.toLowerCase() === puppet.certname ? undefined : name.slice(host.length + 1);
}
