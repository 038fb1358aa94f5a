import type { ProviderFactory } from './provider.ts';

export interface NativeType {
  /** Loaded on first use, so that a run pays only for the types that it has. */
  load(): Promise<ProviderFactory>;
  /** The values of `provider` that it serves. Without this list, the attribute is the provider's own to check. */
  readonly providers?: readonly string[];
  /** The provider of a resource that names none, if not the first; undefined where that must go to Ruby. */
  readonly usual?: () => Promise<string | undefined>;
}

const accountProvider = async (tool: string): Promise<string> =>
  (await import('./accounts/tools.ts')).editsFiles(undefined) ? 'files' : tool;

export const NATIVE_TYPES: Readonly<Record<string, NativeType>> = {
  anchor: { load: async () => (await import('./anchor.ts')).anchorProvider },
  concat_file: { load: async () => (await import('./concat/provider.ts')).concatFileProvider },
  concat_fragment: { load: async () => (await import('./concat/provider.ts')).concatFragmentProvider },
  cron: { load: async () => (await import('./records/cron.ts')).cronProvider, providers: ['crontab'] },
  exec: { load: async () => (await import('./exec/provider.ts')).execProvider, providers: ['posix', 'shell'] },
  file: { load: async () => (await import('./file/provider.ts')).fileProvider, providers: ['posix'] },
  file_line: { load: async () => (await import('./text/file-line.ts')).fileLineProvider, providers: ['ruby'] },
  filebucket: { load: async () => (await import('./file/filebucket.ts')).filebucketProvider },
  group: {
    load: async () => (await import('./accounts/group.ts')).groupProvider,
    providers: ['groupadd', 'files'],
    usual: () => accountProvider('groupadd'),
  },
  host: { load: async () => (await import('./records/host.ts')).hostProvider, providers: ['parsed'] },
  ini_setting: { load: async () => (await import('./text/ini-setting.ts')).iniSettingProvider, providers: ['ruby'] },
  mailalias: { load: async () => (await import('./records/mailalias.ts')).mailaliasProvider, providers: ['aliases'] },
  notify: { load: async () => (await import('./notify.ts')).notifyProvider },
  package: {
    load: async () => (await import('./package/provider.ts')).packageProvider,
    providers: ['apt', 'dpkg', 'dnf', 'yum', 'rpm', 'zypper', 'apk', 'gem', 'puppet_gem', 'pip', 'pip3'],
    usual: async () => (await import('./package/managers.ts')).usualPackageManager(),
  },
  resources: { load: async () => (await import('./purge.ts')).resourcesProvider },
  schedule: { load: async () => (await import('./schedule.ts')).scheduleProvider },
  service: {
    load: async () => (await import('./service/provider.ts')).serviceProvider,
    providers: ['systemd', 'base', 'init', 'debian', 'openrc'],
    usual: async () => (await import('./service/provider.ts')).usualServiceManager(),
  },
  ssh_authorized_key: {
    load: async () => (await import('./records/ssh-authorized-key.ts')).sshAuthorizedKeyProvider,
    providers: ['parsed'],
  },
  sshkey: { load: async () => (await import('./records/sshkey.ts')).sshkeyProvider, providers: ['parsed'] },
  tidy: { load: async () => (await import('./tidy.ts')).tidyProvider },
  user: {
    load: async () => (await import('./accounts/user.ts')).userProvider,
    providers: ['useradd', 'files'],
    usual: () => accountProvider('useradd'),
  },
};
