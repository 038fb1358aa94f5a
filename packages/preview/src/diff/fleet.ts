import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { GivenFacts, Site, SiteNode } from '@bunraku/site';
import { WorkerPool } from '@bunraku/site/pool';
import { withScratchState } from '../trial/scratch-state.ts';
import { temporaryFolder } from '../trial/temporary-folder.ts';
import type { DiffPlan, NodeOutcome, SideQuestion } from './messages.ts';
import { Rounds } from './rounds.ts';
import type { Side } from './sides.ts';
import { Tally, type Totals } from './tally.ts';
import { uncomparedModules } from './uncompared.ts';

export interface FleetDiff extends Totals {
  readonly from: string;
  readonly to: string;
  /** Modules that the Puppetfiles say differ, while the files that were compared do not. The rest is then incomplete. */
  readonly uncompared: readonly string[];
}

export interface DiffRequest {
  readonly from: Side;
  readonly to: Side;
  readonly nodes: readonly string[];
  /** For all the nodes; by default each has its own. */
  readonly facts: GivenFacts;
  /** For each worker. */
  readonly memoryMiB: number;
  /** Where parsed code may be kept, outside `vardir`. */
  readonly cacheDirectory: string;
  readonly onProgress: (done: number, total: number) => void;
  readonly onCollectors?: (nodes: readonly string[]) => void;
}

const byNameAlone = async (name: string): Promise<SiteNode> => {
  return { name, facts: undefined, classification: undefined, extensions: undefined, serverFacts: {} };
};

/** With fewer nodes than this, a worker does not get back the time that V8 spends on inlining all it can. */
const FEW_NODES_FOR_A_WORKER = 200;

/** It holds for the whole process, and makes V8 refuse cached bytecode, so it waits until the workers have started. */
const optimizeCheaply = (): void => setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');

/** Compares the nodes on every core, and changes nothing. */
export async function diffFleet(site: Site, request: DiffRequest): Promise<FleetDiff> {
  const { from, to, nodes, facts, memoryMiB, cacheDirectory, onProgress } = request;
  const { compiler, log } = site.options;
  const uncompared = uncomparedModules(from, to, compiler);
  const plan: DiffPlan = { from, to, ...withScratchState(compiler, temporaryFolder()), cacheDirectory };
  const workers = availableParallelism();
  const pool = new WorkerPool<SiteNode, NodeOutcome, SideQuestion>({
    script: new URL('diff-worker.js', import.meta.url),
    settings: plan,
    size: workers,
    timeoutSeconds: 2 * compiler.compileTimeoutSeconds,
    memoryMiB,
    // A job holds two catalogs and their graphs, which outgrow a server's young generation.
    isHasty: true,
  });
  const tally = new Tally();
  const rounds = new Rounds(nodes, {
    site,
    pool,
    workers,
    nodeFor: from.kind === 'saved' && to.kind === 'saved' ? byNameAlone : (name) => site.node(name, facts),
    onVerdict: (name, verdict) => tally.add(name, verdict),
    onProgress(done, total) {
      if (done === 1 && total < FEW_NODES_FOR_A_WORKER * workers) optimizeCheaply();
      onProgress(done, total);
    },
  });
  await rounds.run().finally(() => pool.close());
  request.onCollectors?.(rounds.collectorNames);
  if (rounds.unexamined > 0) {
    const message = `The exports of ${rounds.unexamined} other nodes are taken as they are stored; --all compiles those nodes too`;
    log({ level: 'warning', message });
  }
  return { from: from.label, to: to.label, ...tally.totals(), uncompared };
}
