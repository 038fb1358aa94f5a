import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { bunraku, stateFlags } from '../support/cli.ts';
import { repositoryIn, startForge } from '../support/code-hosts.ts';
import { scratch } from '../support/scratch.ts';

export const says = (word: string) => ({ 'manifests/site.pp': `notify { '${word}': }` });
export const classSaying = (name: string, word: string) => ({
  'manifests/init.pp': `class ${name} { notify { '${word}': } }`,
});

/** A control repository, a Forge, and a machine that deploys from them. */
export async function deployment({ login }: { login?: string } = {}) {
  const [root, hosts] = [scratch(), scratch()];
  const forge = await startForge({ login, gitFolder: hosts });
  onTestFinished(forge.close);
  const repository = (name: string) => repositoryIn(path.join(hosts, name));
  const control = repository('control');
  const environments = path.join(root, 'conf/code/environments');
  const forgeUrl = login ? forge.url.replace('//', `//${login}@`) : forge.url;
  const flags = [...stateFlags(root), '--forge', forgeUrl];
  const command = (...args: string[]) => bunraku([...args, ...flags], { cwd: root });
  return {
    root,
    hosts,
    forge,
    control,
    repository,
    environments,
    flags,
    command,
    deploy: (...args: string[]) => command('deploy', '--source', control.url, ...args),
    read: (file: string) => fs.readFileSync(path.join(environments, file), 'utf8'),
    live: (environment = 'production') => path.basename(fs.readlinkSync(path.join(environments, environment))),
    kept: (environment = 'production') =>
      fs.readdirSync(path.join(environments, '.versions', environment)).filter((name) => !name.startsWith('.')),
    names: () => fs.readdirSync(environments).filter((name) => !name.startsWith('.')),
  };
}
