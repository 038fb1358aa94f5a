import path from 'node:path';
import { readOidNames, SslDirectory, withOidNames } from '@bunraku/pki';
import {
  CertificateAuthority,
  certificateStatuses,
  generateCredentials,
  importAuthority,
  requestStatuses,
  statusOf,
  type CertificateStatus,
} from '@bunraku/pki/ca';
import { openStore, type Store } from '@bunraku/store';
import { DiagnosticError, logEntryOf, problem, type Log } from '@bunraku/values';
import { alternativeNames, authoritySettings, keyKind } from '../server/certificate-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { counted, print, table } from '../terminal/output.ts';
import { upgradeWatcher } from '../terminal/progress.ts';

const unknown = (name: string): DiagnosticError =>
  problem('unknown-certificate', `There is no certificate or request for ${name}`);

/** One name's failure does not stop the others. Gives the exit status. */
async function forEachName(names: readonly string[], log: Log, act: (name: string) => Promise<void>): Promise<number> {
  let status = 0;
  for (const name of names) {
    try {
      await act(name);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      log(logEntryOf(error.diagnostic));
      status = 1;
    }
  }
  return status;
}

function render(statuses: readonly CertificateStatus[], format: 'text' | 'json' | undefined): string {
  if (format === 'json') return JSON.stringify(statuses, undefined, 2);
  if (statuses.length === 0) return 'Nothing to list';
  const rows = statuses.map(({ name, state, fingerprint = '-', alternativeNames: names, extensions }) => {
    const others = names.filter((other) => other !== name).map((other) => ['name', other]);
    const asked = [...others, ...Object.entries(extensions)].map(([key, value]) => `${key}=${JSON.stringify(value)}`);
    // A stranger wrote the request, and must not be able to steer the terminal.
    return [name, state, fingerprint, asked.join(' ')].map((cell) => cell.replaceAll(/\p{C}/gu, '?'));
  });
  return table([['NAME', 'STATE', 'SHA256', 'DETAILS'], ...rows]);
}

async function importCa(cadir: string, replace: boolean, settings: Settings, log: Log): Promise<void> {
  const store = await openStore(settings.get('database'), upgradeWatcher(log));
  try {
    const { authority, certificates, revoked, requests } = await importAuthority(store, path.resolve(cadir), replace);
    print(`Imported '${authority}' (certificates: ${certificates}, revoked: ${revoked}, requests: ${requests})`);
  } finally {
    await store.close();
  }
}

async function warnOfExports(store: Store, name: string, log: Log): Promise<void> {
  const { total } = await store.exports.list({ exporter: name }, { offset: 0, limit: 0 });
  if (total === 0) return;
  const advice = `If the machine is gone for good, run 'bunraku node purge ${name}' or 'bunraku node deactivate ${name}'.`;
  log({
    level: 'warning',
    message: `${name} still has ${counted(total, 'live export')}, which other nodes go on collecting. ${advice}`,
  });
}

const waitingNames = async (store: Store): Promise<string[]> => (await store.requests.list()).map(({ name }) => name);

export default defineCommand({
  description: "It works on the server's store, whether or not the server is running.",
  actions: {
    list: { arguments: '[NAME...]', doc: 'List the requests that wait to be signed, or what is known of these names.' },
    sign: { arguments: '[NAME...]', doc: 'Sign requests.' },
    revoke: { arguments: 'NAME...', doc: 'Revoke every certificate of a name.' },
    clean: { arguments: 'NAME...', doc: 'Revoke, drop any request, and free the name for another machine.' },
    generate: { arguments: 'NAME...', doc: 'Make a key and a certificate in ssldir.' },
    import: { arguments: 'CADIR', doc: "Take over a Puppet server's CA, so that no agent enrols again." },
  },
  options: {
    all: { doc: 'With list, show certificates too. With sign, sign every request.' },
    administrator: { doc: "With generate, make an administrator's certificate." },
    replace: { doc: 'With import, discard another CA that the store holds.' },
    'render-as': { choices: ['text', 'json'], doc: 'The format of the list; text by default.' },
  },
  settings: ['database', 'ca_ttl', 'key_type', 'keylength', 'dns_alt_names', 'allow_subject_alt_names'],
  section: 'server',
  examples: [
    'bunraku ca list --all',
    'bunraku ca sign web1.example.com',
    'bunraku ca import /etc/puppetlabs/puppetserver/ca',
  ],
  run({ action, args: names, options, settings, log }) {
    if (action === 'import') return importCa(names[0]!, options.replace, settings, log);
    if (options.all && (names.length > 0 || (action !== 'list' && action !== 'sign'))) {
      throw usageError('--all goes with list or sign, in place of names');
    }
    if (action === 'sign' && !options.all && names.length === 0) throw usageError('Name what to sign, or give --all');

    return withExistingStore(settings, async (store) => {
      const authority = new CertificateAuthority(store, authoritySettings(settings));
      const listed: CertificateStatus[] = [];
      const acts: Record<typeof action, (name: string) => Promise<void>> = {
        async list(name) {
          const status = await statusOf(store, name);
          if (!status) throw unknown(name);
          listed.push(status);
        },
        async sign(name) {
          await authority.sign(name);
          print(`Signed ${name}`);
        },
        async revoke(name) {
          if (!(await authority.revoke(name))) throw problem('unknown-certificate', `${name} has no certificate`);
          print(`Revoked ${name}`);
        },
        async clean(name) {
          if (!(await authority.clean(name))) throw unknown(name);
          print(`Cleaned ${name}`);
          await warnOfExports(store, name, log);
        },
        async generate(name) {
          const files = new SslDirectory(settings.get('ssldir'), name);
          await generateCredentials(authority, files, {
            keyKind: keyKind(settings),
            // In the settings file, these are the server's own names, which no other machine may have.
            alternativeNames: settings.isFlag('dns_alt_names') ? alternativeNames(settings) : [],
            administrator: options.administrator,
          });
          print(`Wrote ${files.path('certificate')} and ${files.path('privateKey')}`);
        },
      };
      const chosen = action === 'sign' && options.all ? await waitingNames(store) : names;
      const status = await forEachName(chosen, log, acts[action]);
      if (action !== 'list') return status;
      if (names.length > 0 && listed.length === 0) return status;
      const waiting = names.length === 0 ? await requestStatuses(store) : listed;
      const oidNames = await readOidNames(settings.get('trusted_oid_mapping_file'));
      const all = [...waiting, ...(options.all ? await certificateStatuses(store) : [])];
      const named = all.map((each) => ({ ...each, extensions: withOidNames(each.extensions, oidNames) }));
      print(render(named, options['render-as']));
      return status;
    });
  },
});
