// The entry of a thread that compares nodes.
import type { Ask, Question, SiteNode } from '@bunraku/site';
import { serveJobs } from '@bunraku/site/worker';
import { NodeDiffer, type DiffPlan, type NodeOutcome } from './node-differ.ts';

serveJobs<DiffPlan, SiteNode, NodeOutcome, Question>((plan, ask) => {
  const differ = new NodeDiffer(plan, ask as Ask);
  return (node) => differ.diff(node);
});
