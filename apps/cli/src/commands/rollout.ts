import { parseStages } from '@bunraku/fleet/rollout';
import type { Rollout, Store } from '@bunraku/store';
import { problem } from '@bunraku/values';
import { LIMIT_OPTIONS, limitsOf } from '../fleet/limits.ts';
import { rollOut } from '../fleet/roll-out.ts';
import { rolloutTable, watchRollout } from '../fleet/watch.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { actor } from '../store/actor.ts';
import { print } from '../terminal/output.ts';

const USUAL_STAGES = '1,25%,100%';
const LISTED = { offset: 0, limit: 20 };
const MODES = ['list', 'watch', 'pause', 'resume', 'abort'] as const;

async function latestOf(store: Store, environment: string): Promise<Rollout> {
  const [rollout] = (await store.rollouts.list(environment, { offset: 0, limit: 1 })).rows;
  if (rollout) return rollout;
  throw problem('no-rollout', `The environment '${environment}' has had no rollout`);
}

export default defineCommand({
  description: [
    'It builds the branch, shows what changes on every node, and moves the nodes in stages. On a failure each changed',
    'node rolls back. Exits 0 when all have it, 1 when it was refused or turned back, and 2 when it is live but nodes',
    'were skipped.',
  ].join(' '),
  arguments: '[ENV]',
  options: {
    source: { value: 'GIT_URL', doc: 'The control repository; by default as for deploy.' },
    stages: {
      value: 'LIST',
      doc: `How many of the changed nodes have it after each stage; ${USUAL_STAGES} by default.`,
    },
    check: { value: 'COMMAND', doc: "Must succeed on a server after each stage. Its input lists the stage's nodes." },
    yes: { short: 'y', doc: 'Ask nothing.' },
    ...LIMIT_OPTIONS,
    list: { doc: 'Show the latest rollouts.' },
    watch: { doc: "Follow the environment's rollout, or show how its last one ended." },
    pause: { doc: 'Move no further node until --resume.' },
    resume: { doc: 'Go on after --pause.' },
    abort: { doc: 'Turn it back, and follow that.' },
  },
  settings: [
    'environmentpath',
    'database',
    'deploy_source',
    'r10k_config',
    'forge',
    'module_cache',
    'enc',
    'stale_after',
  ],
  section: 'server',
  examples: [
    'bunraku rollout production --stages 1,25%,100%',
    'bunraku rollout production --yes --check /usr/local/bin/probe-sites',
    'bunraku rollout production --abort',
  ],
  run({ args: [name], options, settings, log }) {
    const [mode, ...others] = MODES.filter((each) => options[each]);
    if (others.length > 0) throw usageError(`Give only one of ${MODES.map((each) => `--${each}`).join(', ')}`);
    if (name === undefined && mode !== 'list') throw usageError('Name the environment');
    const sizes = parseStages(options.stages ?? USUAL_STAGES);
    const rules = {
      ...limitsOf(options),
      staleSeconds: settings.get('stale_after'),
      keep: settings.get('deploy_keep'),
      check: options.check === undefined ? undefined : { command: options.check, folder: process.cwd() },
    };
    return withExistingStore(settings, async (store) => {
      if (mode === 'list') return print(rolloutTable((await store.rollouts.list(name, LISTED)).rows));
      if (mode === undefined) {
        const wishes = { name: name!, source: options.source, sizes, rules, asks: !options.yes };
        return rollOut(store, wishes, settings, log);
      }
      const { id } = await latestOf(store, name!);
      if (mode === 'watch') return watchRollout(store, id, log);
      if (!(await store.rollouts.intervene(id, mode, actor()))) {
        throw problem(
          'rollout-state',
          `Cannot ${mode} rollout ${id}: its state is ${(await store.rollouts.get(id))!.state}`,
        );
      }
      if (mode === 'abort') await watchRollout(store, id, log);
      else print(`Rollout ${id} is ${mode === 'pause' ? 'paused' : 'resumed'}`);
    });
  },
});
