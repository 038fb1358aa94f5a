// The entry of a thread that compares nodes.
import type { SiteNode } from '@bunraku/site';
import { serveJobs } from '@bunraku/site/worker';
import type { DiffPlan, NodeOutcome, SideAnswer, SideQuestion } from './messages.ts';
import { NodeDiffer } from './node-differ.ts';

serveJobs<DiffPlan, SiteNode, NodeOutcome, SideQuestion>((plan, ask) => {
  const differ = new NodeDiffer(plan, (question) => ask(question) as SideAnswer);
  return (node) => differ.diff(node);
});
