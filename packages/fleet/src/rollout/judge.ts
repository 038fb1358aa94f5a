import type { Rollout, TrackedNode } from '@bunraku/store';
import { metOutage, noteBefore } from './baseline.ts';
import type { Evidence } from './evidence.ts';
import { isMarked, isTarget, marksOf, type Notes } from './notes.ts';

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

const failuresIn = (run: Evidence): string[] => [...run.failures.map(({ resource }) => resource), ...run.unreachable];

/** An old failure, noop, a hold, a schedule or tags can each keep a change from being applied. */
function noteUntried(notes: Notes, run: Evidence): void {
  const failed = failuresIn(run);
  const targets = [...failed, ...run.skipped, ...run.withheld].filter((resource) => isTarget(notes, resource));
  // A report may name a resource otherwise than the catalog does.
  const newlySkipped = failed.length > 0 ? run.skipped.filter((each) => !isMarked(notes.before.skipped, each)) : [];
  const earlier = notes.untried;
  const untried = [...new Set([...targets, ...newlySkipped])].filter(
    (each) => !earlier || isMarked(earlier.marks, each),
  );
  notes.untried = { marks: marksOf(untried), named: named(untried) };
}

function newFailure({ before }: Notes, run: Evidence): Verdict | undefined {
  const failure = run.failures.find(({ resource }) => !before.failing.includes(resource));
  return failure && { is: 'failed', why: `${failure.resource}: ${failure.message}` };
}

/** A run of the old version. One that collected the new version's exports has had a part of that. */
function judgeOld(notes: Notes, run: Evidence): Verdict | undefined {
  if (!run.isReached) {
    noteBefore(notes, run);
    return undefined;
  }
  if (run.isWhole) notes.before = { ...notes.before, changing: run.changed };
  return newFailure(notes, run);
}

/** A run that says nothing of the new version. One is chance, but a node that cannot apply it at all has failed. */
function miss(notes: Notes, run: Evidence): Verdict | undefined {
  notes.trouble = run.firstError ?? 'its run did not end';
  if (!run.lostServer && run.unreachable.length === 0) notes.misses++;
  else if (run.codeId !== undefined && run.cache === 'not_used') notes.outages++;
  if (notes.misses < MAX_MISSES && notes.outages < MAX_OUTAGES) return undefined;
  if (notes.before.isBroken) return { is: 'skipped', why: `its runs failed before too: ${notes.trouble}` };
  return { is: 'failed', why: notes.trouble };
}

function judgeNew(node: TrackedNode, notes: Notes, run: Evidence): Verdict | undefined {
  const { failing, changing } = notes.before;
  if (run.changed.length > 0) notes.changingRuns++;
  notes.tidied = [...new Set([...notes.tidied, ...run.tidied.filter((resource) => isTarget(notes, resource))])];
  const failure = newFailure(notes, run);
  if (failure || node.state === 'passed') return failure;
  const isUnexplained = run.isFailed && failuresIn(run).length === 0 && failing.length === 0;
  if (!run.isWhole || metOutage(notes, run) || isUnexplained) return miss(notes, run);
  noteUntried(notes, run);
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
    const isOld = run.codeId !== to && !run.isOfWithdrawn && run.environment === environment;
    return isOld ? judgeOld(notes, run) : undefined;
  }
  if (run.codeId === to && !run.isNoop) return judgeNew(node, notes, run);
  if (node.state === 'passed') return undefined;
  if (run.isNoop) return node.listens || node.isGiven ? undefined : { is: 'skipped', why: 'it runs as noop' };
  if (run.cache === 'explicitly_requested') return { is: 'skipped', why: 'it keeps to its cached catalog' };
  if (run.isWhole && run.environment !== environment)
    return { is: 'skipped', why: `it is now in '${run.environment}'` };
  return miss(notes, run);
}
