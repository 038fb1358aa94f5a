import { SslDirectory } from '@bunraku/pki';
import { importArchive, importRunning, importStore, type ImportOptions } from '@bunraku/store/import';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { importSummary, named } from '../store/import-summary.ts';
import { puppetDbAt } from '../store/puppetdb-client.ts';
import { counted, print } from '../terminal/output.ts';
import { clearProgress, progressOf, upgradeWatcher } from '../terminal/progress.ts';

/** PuppetDB's own default for `node-ttl`. */
const USUAL_NODE_TTL = 7 * 86_400;

async function fromArchive(file: string, settings: Settings, options: ImportOptions, log: Log): Promise<void> {
  const nodeTtl = settings.isSet('node_ttl') ? settings.get('node_ttl') : USUAL_NODE_TTL;
  const imported = await importArchive(file, nodeTtl, options);
  print(importSummary(imported));
  if (imported.withoutFacts.length > 0) {
    const advice = "If the export was cut short, import from PuppetDB's URL.";
    log({ level: 'warning', message: `The archive has no facts of ${named(imported.withoutFacts)}. ${advice}` });
  }
}

export default defineCommand({
  description: 'It makes the store if there is none.',
  actions: {
    puppet: {
      arguments: '[CONFDIR]',
      doc: "Take over this machine's Puppet or OpenVox, server or node, and compare with its last catalogs. Exits 2 if one differs.",
    },
    puppetdb: {
      arguments: 'ARCHIVE|URL',
      doc: 'Take facts, catalogs, exports and reports from an export, or from a running PuppetDB. Nothing newer is replaced.',
    },
    store: { arguments: 'DATABASE', doc: 'Copy another store, CA included, as from SQLite to PostgreSQL.' },
  },
  options: {
    noop: { doc: 'With puppet, only say what would differ and what is not supported.' },
    replace: { doc: 'With store, discard what this store holds.' },
  },
  settings: ['database', 'node_ttl', 'ssldir', 'certname', 'puppet_version'],
  section: 'server',
  examples: [
    'bunraku import puppet --noop',
    'bunraku import puppetdb https://puppetdb.example.com:8081',
    'bunraku import puppetdb export.tar.gz',
    'bunraku import store /var/lib/bunraku/store.sqlite3 --database postgres://bunraku@db.example.com/bunraku',
  ],
  async run({ action, args, options: { noop, replace }, settings, log }) {
    if (replace && action !== 'store') throw usageError('--replace goes with store');
    if (action === 'puppet')
      return (await import('../migration/import-puppet.ts')).importPuppet(args[0], noop, settings, log);
    if (noop) throw usageError('--noop goes with puppet');
    const source = args[0]!;
    const options = { database: settings.get('database'), progress: progressOf(log), upgrade: upgradeWatcher(log) };
    try {
      if (action === 'store') return print(`Copied ${counted(await importStore(source, replace, options), 'row')}`);
      if (!/^https?:\/\//i.test(source)) return await fromArchive(source, settings, options, log);
      const files = (): SslDirectory => new SslDirectory(settings.get('ssldir'), settings.get('certname'));
      print(importSummary(await importRunning(puppetDbAt(source, files), options)));
    } finally {
      clearProgress();
    }
  },
});
