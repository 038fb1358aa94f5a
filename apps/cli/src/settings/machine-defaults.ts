/** Defaults that depend on who runs the command, and where. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Setting } from './declare.ts';

/** A system folder for root, and one under the XDG base directory for anyone else. */
export function folderFor(root: string, variable: string, underHome: string): Setting['default'] {
  return {
    description: `${root} for root, else ~/${underHome}/bunraku`,
    compute: () =>
      process.getuid?.() === 0
        ? root
        : path.join(process.env[variable] || path.join(os.homedir(), underHome), 'bunraku'),
  };
}

function wordsByLine(file: string): string[][] {
  const lines = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  return lines.map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
}

/** From local files only, because a DNS query could stall every command. */
function qualifiedHostName(): string {
  const host = os.hostname();
  if (host.includes('.')) return host;
  const canonical = wordsByLine('/etc/hosts').find((words) => words.includes(host, 1))?.[1];
  if (canonical?.startsWith(`${host}.`)) return canonical;
  const resolver = wordsByLine('/etc/resolv.conf');
  const listed = (keyword: string): string | undefined => resolver.find(([first]) => first === keyword)?.[1];
  const domain = (listed('domain') ?? listed('search'))?.replace(/\.$/, '');
  return domain ? `${host}.${domain}` : host;
}

export const HOST_NAME: Setting['default'] = {
  description: 'the fully qualified host name',
  compute: () => qualifiedHostName().toLowerCase(),
};
