/** `import puppet`, step by step. A trial takes the same steps, into a folder that is then removed. */
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '@bunraku/preview/diff';
import { logEntryOf, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { counted, print } from '../terminal/output.ts';
import { compareWithPuppet } from './compare.ts';
import { cachedFiles, fillStore } from './fill-store.ts';
import { copyCredentials, copyModuleState } from './folders.ts';
import { Installation } from './installation.ts';
import { agentObstacles, cachedCatalogFile, serverObstacles } from './obstacles.ts';
import { planImport, type Plan } from './plan.ts';
import { SERVER_USER, ServerAccount } from './server-account.ts';

const NAMES = { puppet: 'Puppet', openvox: 'OpenVox' };

class Migration {
  private readonly account = new ServerAccount();
  private readonly scratch = temporaryFolder();

  constructor(
    private readonly puppet: Installation,
    private readonly plan: Plan,
    private readonly isTrial: boolean,
    private readonly log: Log,
  ) {}

  async run(): Promise<number> {
    const { puppet, plan, isTrial } = this;
    const { stoppers, forAgent } = await this.reportObstacles();
    if (stoppers > 0 && !isTrial) {
      const message = `Nothing was imported. To do without a setting of Puppet's, give it a supported value in ${plan.file.path}`;
      this.log({ level: 'err', message });
      return 1;
    }
    this.carryFolders('agent', this.target('agent'));
    const server = puppet.server && this.target('server');
    if (server) await this.carryServer(server);
    // Last, so that no server or agent starts on half an import.
    if (isTrial) print(`Settings: ${plan.file.path} would be written`);
    else {
      plan.file.save(plan.holdsSecrets, server && this.account.group);
      print(`Settings: written to ${plan.file.path}`);
    }
    const status = server ? await this.compare(server) : 0;
    if (isTrial) print('This was a trial: nothing was imported');
    return stoppers + forAgent > 0 ? 1 : status;
  }

  /** What only our agent cannot do keeps no server from moving. */
  private async reportObstacles(): Promise<{ stoppers: number; forAgent: number }> {
    const { puppet, plan, log } = this;
    const findings = [...plan.findings, ...(puppet.server ? await serverObstacles(puppet, plan) : [])];
    const catalog = cachedCatalogFile(puppet);
    const forAgent = catalog === undefined ? [] : await agentObstacles(catalog, puppet, plan, this.scratch, log);
    for (const finding of [...findings, ...forAgent]) log(logEntryOf(finding));
    if (catalog === undefined) print('Agent: it has no cached catalog to check');
    else if (forAgent.length === 0) print('Agent: every type and provider of its last catalog can run');
    return { stoppers: findings.filter(({ severity }) => severity === 'error').length, forAgent: forAgent.length };
  }

  /** In a trial, a folder that would be written to is one in the scratch folder. */
  private target(role: 'server' | 'agent'): Settings {
    const [theirs, ours] = [this.puppet.settings(role), this.plan.settings(role)];
    if (!this.isTrial) return ours;
    const moved = (['vardir', 'ssldir'] as const).filter((name) => ours.get(name) !== theirs.get(name));
    const folders = Object.fromEntries(moved.map((name) => [name, path.join(this.scratch, `${role}-${name}`)]));
    return ours.with({ ...folders, database: path.join(this.scratch, 'store.sqlite3') });
  }

  private carryFolders(role: 'server' | 'agent', ours: Settings): string[] {
    const theirs = this.puppet.settings(role);
    const { files, replaced, all } = copyModuleState(theirs, ours);
    if (all.length > 0) {
      const route = `from ${theirs.get('vardir')} to ${this.plan.settings(role).get('vardir')}`;
      print(`Modules' state: ${counted(files.length, 'new or changed file')} ${route}`);
    }
    for (const file of replaced) print(`  Replaced by Puppet's, and kept beside it: ${file}`);
    return [...all, ...copyCredentials(theirs, ours)];
  }

  private async carryServer(ours: Settings): Promise<void> {
    const [vardir, database] = [ours.get('vardir'), ours.get('database')];
    fs.mkdirSync(vardir, { recursive: true, mode: 0o750 });
    this.account.give(vardir, ...this.carryFolders('server', ours));
    if (ours.isSet('authconfig')) print(`Access rules: ${ours.text('authconfig')}`);
    try {
      await fillStore(this.puppet, database, this.isTrial, this.log);
    } finally {
      this.account.give(database, `${database}-wal`, `${database}-shm`);
    }
  }

  /** As the server's user, to meet what that user cannot read, and so that a classifier leaves no files of root's. */
  private compare(ours: Settings): Promise<number> {
    const { puppet, account, scratch, log } = this;
    const theirs = puppet.settings('server');
    const files = new Map([...cachedFiles(theirs, 'catalog')].filter(([, file]) => file.endsWith('.json')));
    const [own, copy] = [cachedCatalogFile(puppet), path.join(scratch, 'own-catalog.json')];
    if (own !== undefined) {
      fs.copyFileSync(own, copy);
      files.set(path.basename(own, '.json'), copy);
    }
    if (account.owns(theirs.get('vardir'))) {
      account.give(scratch, copy);
      if (!account.become()) {
        log({
          level: 'warning',
          message: `The user ${SERVER_USER} cannot run this bunraku, so its systemd unit will fail`,
        });
      }
    }
    return compareWithPuppet(ours, Object.fromEntries(files), path.join(scratch, 'parsed'), log);
  }
}

/** Gives the exit status: 2 if a catalog differs, and 1 if something is not supported or does not compile. */
export async function importPuppet(
  confdir: string | undefined,
  isTrial: boolean,
  flags: Settings,
  log: Log,
): Promise<number> {
  const version = flags.isFlag('puppet_version') ? flags.get('puppet_version') : undefined;
  const puppet = Installation.find({ confdir, version });
  const { implementation, version: found } = puppet.installed;
  print(`Found ${NAMES[implementation]} ${found} in ${puppet.confdir}: ${puppet.server ? 'a server' : 'a node'}`);
  const plan = await planImport(puppet, flags, log);
  const [domain, needsCloud] = [plan.settings('agent').get('dns_domain'), plan.settings('agent').get('cloud_metadata')];
  if (domain !== undefined) print(`Facts: the domain ${domain} came from DNS, and is now the setting dns_domain`);
  if (needsCloud) print("Facts: the cloud's metadata service will be asked, as Facter did (cloud_metadata)");
  return new Migration(puppet, plan, isTrial, log).run();
}
