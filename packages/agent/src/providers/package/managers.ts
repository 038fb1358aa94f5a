// Which package managers there are, and which one serves a resource.
import fs from 'node:fs';
import { which } from '../../system/command.ts';
import { apkManager } from './apk.ts';
import { aptManager, dpkgManager } from './debian.ts';
import { gemManager } from './gem.ts';
import type { PackageManager, Stamp } from './manager.ts';
import { pipManager } from './pip.ts';
import { dnfManager, rpmManager } from './redhat.ts';
import { zypperManager } from './zypper.ts';

const PUPPET_GEM = '/opt/puppetlabs/puppet/bin/gem';

/** Undefined outside the Debian, Red Hat, SUSE and Alpine families. */
export function usualPackageManager(): string | undefined {
  if (fs.existsSync('/etc/debian_version')) return 'apt';
  if (fs.existsSync('/etc/alpine-release')) return 'apk';
  if (fs.existsSync('/etc/redhat-release') || fs.existsSync('/etc/system-release')) return which('dnf') ? 'dnf' : 'yum';
  return which('zypper') && 'zypper';
}

/** The managers of one run. A language's has one database for each `command`, and no file that says when it changes. */
export function packageManagers(foreignChanges: () => number): (name: string, command?: string) => PackageManager {
  const [dpkg, rpm] = [dpkgManager(), rpmManager()];
  let ownChanges = 0;
  const stamp: Stamp = () => `${foreignChanges()} ${ownChanges}`;
  const counted = (manager: PackageManager): PackageManager => ({
    ...manager,
    install: (...all) => manager.install(...all).finally(() => ownChanges++),
    remove: (...all) => manager.remove(...all).finally(() => ownChanges++),
  });
  const makers: Readonly<Record<string, (command?: string) => PackageManager>> = {
    apk: apkManager,
    apt: () => aptManager(dpkg),
    dnf: () => dnfManager('dnf', rpm),
    dpkg: () => dpkg,
    gem: (command = 'gem') => gemManager('gem', command, stamp),
    pip: (command = 'pip') => pipManager('pip', command, stamp),
    pip3: (command = 'pip3') => pipManager('pip3', command, stamp),
    // Without Puppet's packages, modules' Ruby runs on the system's, so that is where its gems belong.
    puppet_gem: (command = which(PUPPET_GEM) ?? 'gem') => gemManager('puppet_gem', command, stamp),
    rpm: () => rpm,
    yum: () => dnfManager('yum', rpm),
    zypper: () => zypperManager(rpm),
  };
  const made = new Map<string, PackageManager>();
  return (name, command) => {
    const key = `${name} ${command}`;
    if (!made.has(key)) made.set(key, counted(makers[name]!(command)));
    return made.get(key)!;
  };
}
