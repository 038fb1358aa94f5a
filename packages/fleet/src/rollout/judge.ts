import type { Rollout, TrackedNode } from '@bunraku/store';
import type { Evidence } from './evidence.ts';
import type { Notes } from './notes.ts';

const MAX_MISSES = 2;
/** Beyond this it is no outage: the new version names a server that is not there. */
const MAX_OUTAGES = 5;
const MAX_NAMED = 5;
/** The run by which a node must have stopped changing. One that collects may have been sent more meanwhile. */
const QUIET_BY = { alone: 2, collecting: 4 };

export type Verdict = { readonly is: 'passed' } | { readonly is: 'failed' | 'skipped'; readonly why: string };

function named(resources: readonly string[]): string {
  const more = resources.length > MAX_NAMED ? ` and ${resources.length - MAX_NAMED} more` : '';
  return resources.slice(0, MAX_NAMED).join(', ') + more;
}

function noteBefore(notes: Notes, run: Evidence): void {
  if (run.isNoop || run.metOutage) return;
  const failing = run.failures.map(({ resource }) => resource);
  notes.before = run.isWhole
    ? { failing, changing: run.changed, isBroken: false }
    : { ...notes.before, isBroken: true };
}

/** A run that says nothing of the new version. One is chance, but a node that cannot apply it at all has failed. */
function miss(notes: Notes, run: Evidence): Verdict | undefined {
  notes.trouble = run.firstError ?? 'its run did not end';
  if (!run.metOutage) notes.misses++;
  else if (run.codeId !== undefined && run.cache === 'not_used') notes.outages++;
  if (notes.misses < MAX_MISSES && notes.outages < MAX_OUTAGES) return undefined;
  if (notes.before.isBroken) return { is: 'skipped', why: `its runs failed before too: ${notes.trouble}` };
  return { is: 'failed', why: notes.trouble };
}

function judgeNew(node: TrackedNode, notes: Notes, run: Evidence): Verdict | undefined {
  const { failing, changing } = notes.before;
  if (run.changed.length > 0) notes.changingRuns++;
  const failure = run.failures.find(({ resource }) => !failing.includes(resource));
  if (failure) return { is: 'failed', why: `${failure.resource}: ${failure.message}` };
  if (node.state === 'passed') return undefined;
  const isUnexplained = run.isFailed && run.failures.length === 0 && failing.length === 0;
  if (!run.isWhole || run.metOutage || isUnexplained) return miss(notes, run);
  if (++notes.runs === 1) return undefined;
  const restless = run.changed.filter((resource) => !changing.includes(resource));
  if (restless.length === 0) return { is: 'passed' };
  if (notes.runs < (node.collects ? QUIET_BY.collecting : QUIET_BY.alone)) return undefined;
  return { is: 'failed', why: `a further run changed ${named(restless)} again` };
}

/** Takes in one report, whether the run was ordered or an ordinary one. Undefined while more are needed. */
export function judge(
  { environment, from, to }: Rollout,
  node: TrackedNode,
  notes: Notes,
  run: Evidence,
): Verdict | undefined {
  const isEarlier = notes.movedAfter === null || run.number <= notes.movedAfter;
  // A run that began before the move may end after it.
  if (isEarlier || (run.codeId === from && run.cache === 'not_used')) {
    if (run.codeId !== to && run.environment === environment) noteBefore(notes, run);
    return undefined;
  }
  if (run.codeId === to && !run.isNoop) return judgeNew(node, notes, run);
  if (node.state === 'passed') return undefined;
  if (run.isNoop) return node.listens || node.isGiven ? undefined : { is: 'skipped', why: 'it runs as noop' };
  if (run.cache === 'explicitly_requested') return { is: 'skipped', why: 'it keeps to its cached catalog' };
  if (run.isWhole && run.environment !== environment)
    return { is: 'skipped', why: `it is now in '${run.environment}'` };
  return miss(notes, run);
}
