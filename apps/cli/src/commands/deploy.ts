import { Deployer, type Outcome } from '@bunraku/fleet/deploy';
import { openStore } from '@bunraku/store';
import { DiagnosticError, errorDiagnostic, logEntryOf, messageOf, type Log } from '@bunraku/values';
import { chooseSources, deploySettings, hooksFor, liveUrls } from '../deploy/deploy-settings.ts';
import { listActs, listVersions } from '../deploy/listing.ts';
import { checkWriteLock, runPostrun } from '../deploy/r10k-hooks.ts';
import { r10kConfig } from '../site/module-cache.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { print } from '../terminal/output.ts';
import { clearProgress, upgradeWatcher } from '../terminal/progress.ts';

function show(outcome: Outcome, log: Log): void {
  const { environment, status } = outcome;
  clearProgress();
  if (status === 'removed') return print(`${environment}: removed, since its branch is gone`);
  if (status !== 'failed')
    return print(`${environment}: ${status === 'reverted' ? 'reverted to' : status} ${outcome.id}`);
  const { error } = outcome;
  const cause =
    error instanceof DiagnosticError ? error.diagnostic : errorDiagnostic('deploy-failed', messageOf(error));
  log(logEntryOf({ ...cause, message: `Could not deploy ${environment}: ${cause.message}` }));
}

export default defineCommand({
  description: [
    "Each branch becomes an environment in environmentpath, with its Puppetfile's modules. A version goes live in one",
    'step, once it is whole and valid. Without ENV, environments whose branch is gone are removed. Exits 1 if any fails.',
  ].join(' '),
  arguments: '[ENV...]',
  options: {
    source: { value: 'GIT_URL', doc: 'The control repository; by default that of deploy_source or r10k.yaml.' },
    list: { doc: 'Show the versions that are kept.' },
    history: { doc: 'Show who did what.' },
    revert: { doc: 'Go back to the version that was live before.' },
    force: { doc: 'Deploy although the code has errors.' },
    'take-over': { doc: 'Put aside an environment that was deployed by other means.' },
    'render-as': { choices: ['text', 'json'], doc: 'The format of --list and --history; text by default.' },
  },
  settings: ['environmentpath', 'database', 'deploy_source', 'r10k_config', 'forge', 'module_cache', 'deploy_keep'],
  section: 'server',
  examples: [
    'bunraku deploy --source https://git.example.com/control.git',
    'bunraku deploy production',
    'bunraku deploy --list',
    'bunraku deploy production --revert',
  ],
  async run({ args, options, settings, log }) {
    const { list, history, revert, force, 'take-over': takeOver } = options;
    if ([list, history, revert].filter(Boolean).length > 1)
      throw usageError('Give one of --list, --history and --revert');
    if (list || history) {
      const listing = list ? listVersions : listActs;
      return print(await withExistingStore(settings, (store) => listing(store, args, options['render-as'])));
    }
    const r10k = await r10kConfig(settings);
    if (revert) {
      if (args.length !== 1) throw usageError('Name the one environment to revert');
      const given = deploySettings([], { settings, r10k, log });
      return withExistingStore(settings, async (store) => {
        const hooks = hooksFor(
          (await liveUrls(store, args)).flatMap((url) => r10k?.sources(url) ?? []),
          r10k,
        );
        checkWriteLock(hooks);
        show(await new Deployer(store, given).revert(args[0]!), log);
        runPostrun(hooks, args);
      });
    }
    const store = await openStore(settings.get('database'), upgradeWatcher(log));
    try {
      const sources = await chooseSources(options.source, args, { settings, r10k, store, log });
      const deployer = new Deployer(store, { ...deploySettings(sources, { settings, r10k, log }), force, takeOver });
      const outcomes: Outcome[] = [];
      for await (const outcome of deployer.deploy(args, { purges: r10k?.purges })) {
        show(outcome, log);
        outcomes.push(outcome);
      }
      const deployed = outcomes.filter(({ status }) => status === 'deployed' || status === 'unchanged');
      runPostrun(
        hooksFor(sources, r10k),
        deployed.map(({ environment }) => environment),
      );
      return outcomes.some(({ status }) => status === 'failed') ? 1 : 0;
    } finally {
      await store.close();
    }
  },
});
