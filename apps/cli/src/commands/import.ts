import { SslDirectory } from '@bunraku/pki';
import { importArchive, importRunning, importStore, type Imported, type ImportOptions } from '@bunraku/store/import';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { puppetDbAt } from '../store/puppetdb-client.ts';
import { counted, print } from '../terminal/output.ts';
import { clearProgress, progressOf, upgradeWatcher } from '../terminal/progress.ts';

/** PuppetDB's own default for `node-ttl`. */
const USUAL_NODE_TTL = 7 * 86_400;
const MAX_NAMED = 20;

const named = (nodes: readonly string[]): string =>
  nodes.slice(0, MAX_NAMED).join(', ') + (nodes.length > MAX_NAMED ? ` and ${nodes.length - MAX_NAMED} more` : '');

function summarize({ nodes, added, known, inactive }: Imported): void {
  const parts = [
    counted(added.facts, 'fact set'),
    counted(added.catalogs, 'catalog'),
    counted(added.exports, 'export'),
  ];
  print(`Imported ${parts.join(', ')} and ${counted(added.reports, 'report')} of ${counted(nodes, 'node')}`);
  if (known > 0) print(`Left out ${counted(known, 'document')} of which the store has the same or newer`);
  if (inactive.length > 0) print(`Inactive, so that their exports are not collected: ${named(inactive)}`);
}

async function fromArchive(file: string, settings: Settings, options: ImportOptions, log: Log): Promise<void> {
  const nodeTtl = settings.isSet('node_ttl') ? settings.get('node_ttl') : USUAL_NODE_TTL;
  const imported = await importArchive(file, nodeTtl, options);
  summarize(imported);
  if (imported.withoutFacts.length > 0) {
    const advice = "If the export was cut short, import from PuppetDB's URL.";
    log({ level: 'warning', message: `The archive has no facts of ${named(imported.withoutFacts)}. ${advice}` });
  }
}

export default defineCommand({
  description: 'It makes the store if there is none.',
  actions: {
    puppetdb: {
      arguments: 'ARCHIVE|URL',
      doc: 'Take facts, catalogs, exports and reports from an export, or from a running PuppetDB. Nothing newer is replaced.',
    },
    store: { arguments: 'DATABASE', doc: 'Copy another store, CA included, as from SQLite to PostgreSQL.' },
  },
  options: { replace: { doc: 'With store, discard what this store holds.' } },
  settings: ['database', 'node_ttl', 'ssldir', 'certname'],
  section: 'server',
  examples: [
    'bunraku import puppetdb https://puppetdb.example.com:8081',
    'bunraku import puppetdb export.tar.gz',
    'bunraku import store /var/lib/bunraku/store.sqlite3 --database postgres://bunraku@db.example.com/bunraku',
  ],
  async run({ action, args, options: { replace }, settings, log }) {
    const source = args[0]!;
    if (replace && action !== 'store') throw usageError('--replace goes with store');
    const options = { database: settings.get('database'), progress: progressOf(log), upgrade: upgradeWatcher(log) };
    try {
      if (action === 'store') return print(`Copied ${counted(await importStore(source, replace, options), 'row')}`);
      if (!/^https?:\/\//i.test(source)) return await fromArchive(source, settings, options, log);
      const files = (): SslDirectory => new SslDirectory(settings.get('ssldir'), settings.get('certname'));
      summarize(await importRunning(puppetDbAt(source, files), options));
    } finally {
      clearProgress();
    }
  },
});
