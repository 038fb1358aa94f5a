import readline from 'node:readline';
import { Deployer } from '@bunraku/fleet/deploy';
import { planStages, previewRollout, type RolloutPreview, type StageSize } from '@bunraku/fleet/rollout';
import { Site } from '@bunraku/site';
import { checkHolder, type NewRollout, type RolloutRules, type Store } from '@bunraku/store';
import { messageOf, problem, type Log } from '@bunraku/values';
import { chooseSources, deploySettings, hooksFor } from '../deploy/deploy-settings.ts';
import { runPostrun } from '../deploy/r10k-hooks.ts';
import { parsedCodeCache } from '../diff/parsed-cache.ts';
import { diffAsText, failureMessages } from '../diff/render.ts';
import type { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { r10kConfig } from '../site/module-cache.ts';
import { siteOptions } from '../site/site.ts';
import { actor } from '../store/actor.ts';
import { counted, painter, print } from '../terminal/output.ts';
import { clearProgress, progressOf } from '../terminal/progress.ts';
import { visible } from '../terminal/visible.ts';
import { TURNED_BACK, watchRollout } from './watch.ts';

export interface Wishes {
  /** An environment, or its branch. */
  readonly name: string;
  readonly source: string | undefined;
  readonly sizes: readonly StageSize[];
  readonly rules: RolloutRules;
  readonly asks: boolean;
}

function planText(
  { withoutUndo, mended, plugins, kinds, listeners }: RolloutPreview,
  plan: Pick<NewRollout, 'stages' | 'nodes'>,
): string {
  const sizes = Array.from(
    { length: plan.stages },
    (_, at) => plan.nodes.filter(({ stage }) => stage === at + 1).length,
  );
  const deaf = [...kinds.keys()].filter((node) => !listeners.has(node)).length;
  const paragraphs = [
    plugins.length > 0 &&
      visible(`The plugins of ${plugins.join(', ')} change. Every node gets plugins, so every node is moved.`),
    mended.length > 0 &&
      `The old version does not compile for ${counted(mended.length, 'node')}, whose changes are not shown.`,
    withoutUndo.size > 0 &&
      [
        'These have no undo:',
        ...Array.from(withoutUndo, ([resource, reason]) => visible(`  ${resource}: ${reason}`)),
      ].join('\n'),
    deaf > 0 &&
      `${counted(deaf, 'node')} cannot be told to run (Puppet's own agent, or one that is disabled or not a service).\n` +
        'Such nodes take part at their next run, and go back by the old catalog, not by a journal.',
    plan.stages === 0 ? 'No node is to be moved.' : `Nodes in each stage: ${sizes.join(', ')}`,
  ];
  return paragraphs.flatMap((paragraph) => (paragraph ? `\n${paragraph}` : [])).join('\n');
}

/** The end of the input is a no. */
async function confirm(): Promise<void> {
  process.stderr.write('Roll this out? [y/N] ');
  for await (const answer of readline.createInterface({ input: process.stdin, terminal: false })) {
    if (/^\s*y(es)?\s*$/i.test(answer)) return;
    break;
  }
  throw problem('not-confirmed', 'Nothing was rolled out', { hint: 'With --yes it asks nothing.' });
}

/** Builds, compares, asks, and follows the rollout to its end. Gives the exit status. */
export async function rollOut(store: Store, wishes: Wishes, settings: Settings, log: Log): Promise<number> {
  const { name, source, sizes, rules } = wishes;
  const current = await store.deploys.get(name);
  if (current) checkHolder(current);
  const context = { settings, r10k: await r10kConfig(settings), store, log };
  const sources = await chooseSources(source, [name], context);
  const deployer = new Deployer(store, deploySettings(sources, context));
  const { environment, id: to, version, replaces: from } = await deployer.build(name).finally(clearProgress);
  if (from === to) {
    print(`${environment}: unchanged ${to}`);
    return 0;
  }
  if (from === null) {
    throw problem('not-deployed', `The environment '${environment}' has no live version to go back to`, {
      hint: `Its first version is for 'bunraku deploy ${environment}'.`,
    });
  }

  const request = {
    from: (await deployer.versions.find(environment, from))!,
    to: version,
    memoryMiB: settings.get('compile_memory'),
    cacheDirectory: parsedCodeCache(),
    onProgress: progressOf(log).bind(undefined, 'nodes compared'),
  };
  const preview = await Site.use(siteOptions(settings, log, compilerSettings(settings)), (site) =>
    previewRollout(site, store, request).finally(clearProgress),
  );
  print(diffAsText(preview.diff, painter(settings)));
  for (const message of failureMessages(preview.diff)) log({ level: 'err', message });
  if (preview.broken.length > 0) {
    const nodes = counted(preview.broken.length, 'node');
    throw problem('rollout-refused', `Nothing was rolled out: ${nodes} would fail to compile or gain a cycle`);
  }
  const plan = planStages(sizes, preview);
  print(planText(preview, plan));
  if (wishes.asks) await confirm();
  const id = await store.rollouts.start({ environment, from, to, actor: actor(), rules, ...plan });
  print(`\nRollout ${id} has begun, and goes on without this command. See 'bunraku rollout ${environment} --watch'.`);
  const hooks = hooksFor(sources, context.r10k);
  if (hooks?.postrun) print("r10k.yaml's postrun needs this command, which runs it once the version is live.");
  const status = await watchRollout(store, id, log);
  await deployer.versions.follow(environment);
  // The exit status says what became of the fleet, which postrun cannot change.
  try {
    if (status !== TURNED_BACK) runPostrun(hooks, [environment]);
  } catch (error) {
    log({ level: 'err', message: messageOf(error) });
  }
  return status;
}
