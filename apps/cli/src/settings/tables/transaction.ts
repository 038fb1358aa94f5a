import { flag, list, location, oneOf } from '../declare.ts';

export const TRANSACTION = {
  noop: flag(false, 'Report what would change, and change nothing.'),
  tags: list('', 'Apply only resources that have one of these tags.'),
  skip_tags: list('', 'Skip resources that have one of these tags.'),
  ignoreschedules: flag(false, 'Apply resources whatever their schedules say.'),
  preprocess_deferred: flag(true, 'Resolve Deferred values before the run, not as each resource is applied.'),
  resource_dependency_requirement: oneOf(
    ['none_failed', 'in_sync'],
    'none_failed',
    'With in_sync, skip a resource if noop left something that it depends on out of sync.',
  ),
  rollback_on_failure: flag(false, 'Undo a run at once if any resource fails.'),
  detailed_exitcodes: flag(false, 'Exit with 2 for changes, 4 for failures, and 6 for both.'),
  show_diff: flag(false, "Log the differences when a file's content changes."),
  summarize: flag(false, 'Print counts and times after the run.'),
  evaltrace: flag(false, 'Log each resource as it is evaluated, with the time that it took.'),
  graph: flag(false, 'Write the relationship graphs to graphdir as DOT files.'),
  statedir: location('$vardir/state', 'The folder for what is remembered between runs.'),
  publicdir: location('$vardir/public', 'The folder for state that any user may read.'),
  graphdir: location('$statedir/graphs', 'The folder that graph writes to.'),
  lastrunfile: location('$publicdir/last_run_summary.yaml', 'The summary of the last run.'),
  lastrunreport: location('$statedir/last_run_report.yaml', 'The report of the last run.'),
  classfile: location('$statedir/classes.txt', 'The list of classes in the last catalog.'),
  resourcefile: location('$statedir/resources.txt', 'The list of resources in the last catalog.'),
  clientbucketdir: location('$vardir/clientbucket', 'The local file bucket.'),
  agent_catalog_run_lockfile: location('$statedir/agent_catalog_run.lock', 'The lock that a run holds.'),
};
