// A run may restart the service that started it: by a resource, an exec or a package's script. The init system then
// waits for the service, the service for the run, and the run for the init system.
import fs from 'node:fs';
import path from 'node:path';

const SERVICE_TOOLS = new Set(['systemctl', 'start-stop-daemon', 'rc-service']);

/** Empty once the process has ended. */
function procFile(pid: string, name: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The words of each command below process `run` that asks an init system for something. */
export function serviceCommandsBelow(run: number): string[][] {
  const children = new Map<string, string[]>();
  for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const parent = /^.*\) \S (\d+)/s.exec(procFile(pid, 'stat'))?.[1] ?? '';
    if (!children.get(parent)?.push(pid)) children.set(parent, [pid]);
  }
  const family = [String(run)];
  for (const pid of family) family.push(...(children.get(pid) ?? []));
  const commands = family.slice(1).map((pid) => procFile(pid, 'cmdline').split('\0'));
  // A script's name comes after its interpreter's.
  return commands.filter((words) => words.slice(0, 2).some((word) => SERVICE_TOOLS.has(path.basename(word))));
}

/** True if the command names the systemd unit that this process is in, or its pidfile. */
export function namesThisService(words: readonly string[], pidfile: string): boolean {
  const unit = /([^/\n]+)\.service$/m.exec(procFile('self', 'cgroup'))?.[1];
  return words.some((word) => word === pidfile || word.replace(/\.service$/, '') === unit);
}
