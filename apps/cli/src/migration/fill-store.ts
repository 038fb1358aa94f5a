/** Brings the CA, and what Puppet knows of its nodes, into our store. */
import fs from 'node:fs';
import path from 'node:path';
import { SslDirectory } from '@bunraku/pki';
import { importAuthority } from '@bunraku/pki/ca';
import { factsDocumentOf, readFactsFile } from '@bunraku/site';
import { openStore, type Store } from '@bunraku/store';
import { importRunning, type AskPuppetDb } from '@bunraku/store/import';
import { DiagnosticError, logEntryOf, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { importSummary } from '../store/import-summary.ts';
import { puppetDbAt } from '../store/puppetdb-client.ts';
import { counted, print } from '../terminal/output.ts';
import { clearProgress, progressOf, upgradeWatcher } from '../terminal/progress.ts';
import type { Installation } from './installation.ts';

/** Throws the last one's refusal if none does, since a site without its exports would lose what it collects. */
async function firstThatAnswers([url, ...others]: readonly string[], theirs: Settings): Promise<AskPuppetDb> {
  const ask = puppetDbAt(url!, () => new SslDirectory(theirs.get('ssldir'), theirs.get('certname')));
  try {
    await ask('nodes', JSON.stringify({ limit: 1 }));
    return ask;
  } catch (error) {
    if (others.length === 0 || !(error instanceof DiagnosticError)) throw error;
    return firstThatAnswers(others, theirs);
  }
}

/** The files that Puppet Server keeps of each node, such as its `facts`, by the node's name. */
export function cachedFiles(theirs: Settings, kind: string): Map<string, string> {
  const folders = [['yamldir', '.yaml'] as const, ['server_datadir', '.json'] as const];
  const files = folders.flatMap(([setting, ending]) => {
    const folder = path.join(theirs.get(setting), kind);
    const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(ending)) : [];
    return names.map((name) => [path.basename(name, ending), path.join(folder, name)] as const);
  });
  const changedAt = new Map(files.map(([, file]) => [file, fs.statSync(file).mtimeMs]));
  return new Map(files.sort(([, first], [, second]) => changedAt.get(first)! - changedAt.get(second)!));
}

/** Those files outlive their nodes, so only one with a certificate counts. */
async function takeCachedFacts(store: Store, theirs: Settings, log: Log): Promise<void> {
  const [files, progress] = [cachedFiles(theirs, 'facts'), progressOf(log)];
  let [done, taken] = [0, 0];
  for (const [node, file] of files) {
    progress('files of facts read', ++done, files.size);
    const certificates = await store.certificates.ofName(node);
    if (!certificates.some(({ pem, revokedAt }) => pem && revokedAt === undefined) || (await store.nodes.facts(node)))
      continue;
    try {
      const facts = await readFactsFile(file);
      const asked = facts.get('agent_specified_environment');
      const environment = typeof asked === 'string' ? asked : theirs.get('environment');
      await store.nodes.saveFacts({ node, environment, document: factsDocumentOf({ name: node, facts })! });
      taken++;
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      log(logEntryOf({ ...error.diagnostic, severity: 'warning', hint: `${node} is left out until its next run.` }));
    }
  }
  if (taken > 0) print(`Facts: ${counted(taken, 'node')} from Puppet Server's cache`);
}

/** A trial leaves out the reports, which take longest and bear on no catalog. */
export async function fillStore(puppet: Installation, database: string, isTrial: boolean, log: Log): Promise<void> {
  const [theirs, urls] = [puppet.settings('server'), puppet.puppetDbUrls()];
  const ask = urls.length > 0 ? await firstThatAnswers(urls, theirs) : undefined;
  const upgrade = upgradeWatcher(log);
  const store = await openStore(database, upgrade);
  try {
    if (puppet.server!.hasAuthority) {
      const { authority, certificates, revoked } = await importAuthority(store, theirs.textOfAny('cadir'), false);
      print(`CA: '${authority}', with ${counted(certificates, 'certificate')} and ${counted(revoked, 'revocation')}`);
    }
    if (!ask) return await takeCachedFacts(store, theirs, log);
    const imported = await importRunning(ask, {
      database,
      upgrade,
      progress: progressOf(log),
      withoutReports: isTrial,
    });
    print(`PuppetDB: ${importSummary(imported)}`);
  } finally {
    clearProgress();
    await store.close();
  }
}
