/** The kernel, the clock and who we are. */
import os from 'node:os';
import path from 'node:path';
import { Float } from '@bunraku/values';
import { findUser } from '../../system/accounts.ts';
import { searchPath } from '../../system/command.ts';
import { structure, type FactGroup, type Machine } from '../machine.ts';

/** The version whose facts these are. Modules compare it to learn which facts exist. */
export const FACTER_VERSION = '4.10.0';

export function kernel(machine: Machine): FactGroup {
  const release = os.release();
  const version = /^\d+(?:\.\d+){0,2}/.exec(release)?.[0] ?? release;
  const filesystems = machine.table('/proc/filesystems').flatMap((words) => (words.length === 1 ? words : []));
  const [one, five, fifteen] = os.loadavg().map((load) => new Float(Number(load.toFixed(2))));
  return {
    facts: {
      facterversion: FACTER_VERSION,
      filesystems:
        filesystems
          .filter((name) => name !== 'fuseblk')
          .sort()
          .join(',') || undefined,
      fips_enabled: machine.read('/proc/sys/crypto/fips_enabled') === '1',
      kernel: os.type(),
      kernelmajversion: version.split('.').slice(0, 2).join('.'),
      kernelrelease: release,
      kernelversion: version,
      load_averages: structure({ '15m': fifteen, '1m': one, '5m': five }),
      path: searchPath(),
    },
  };
}

export function identity(machine: Machine): FactGroup {
  const [uid, gid] = [process.geteuid!(), process.getegid!()];
  const nameOf = (file: string, id: number): string | undefined =>
    machine.find(file, new RegExp(`^([^:\\n]+):[^:]*:${id}:`, 'm'));
  const user = nameOf('/etc/passwd', uid) ?? findUser(uid)?.name;
  const group = nameOf('/etc/group', gid);
  return {
    facts: { identity: structure({ gid, group, privileged: uid === 0, uid, user }) },
    legacy: { gid: group, id: user },
  };
}

/** The zone's abbreviation, which JavaScript does not know. A zone file ends in its rule: `CET-1CEST,M3.5.0,…`. */
function zoneName(machine: Machine): string {
  const chosen = process.env.TZ?.replace(/^:/, '');
  const file = chosen === undefined ? '/etc/localtime' : path.resolve('/usr/share/zoneinfo', chosen);
  const rule = machine.read(file)?.split('\n').at(-1) ?? chosen ?? '';
  const [, standard = 'UTC', sign, hours, minutes = 0, summer] =
    /^(<.*?>|[a-z]+)([-+]?)(\d+)(?::(\d+))?(<.*?>|[a-z]+)?/i.exec(rule) ?? [];
  const minutesWest = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  return (summer && new Date().getTimezoneOffset() !== minutesWest ? summer : standard).replace(/[<>]/g, '');
}

export const timezone = (machine: Machine): FactGroup => ({ facts: { timezone: zoneName(machine) } });

export function uptime(): FactGroup {
  const seconds = Math.floor(os.uptime());
  const hours = Math.floor(seconds / 3600);
  const days = Math.floor(hours / 24);
  const minutes = String(Math.floor(seconds / 60) % 60).padStart(2, '0');
  const text = days === 0 ? `${hours}:${minutes} hours` : days === 1 ? '1 day' : `${days} days`;
  return {
    facts: { system_uptime: structure({ days, hours, seconds, uptime: text }) },
    legacy: { uptime: text, uptime_days: days, uptime_hours: hours, uptime_seconds: seconds },
  };
}
