// The entry of the process in which the console has a node compiled. It answers one question.
import { explainNode } from '@bunraku/preview/explain';
import { openReport } from '@bunraku/preview/report';
import { settleError } from '@bunraku/values';
import { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { siteOptions } from '../site/site.ts';
import type { Inspection } from './inspector.ts';

async function answer({ assignments, environment, question }: Inspection): Promise<unknown> {
  const settings = new Settings(assignments);
  const site = siteOptions(settings, () => {}, compilerSettings(settings));
  const options = { ...site, environment: environment || site.environment, secretsByName: true };
  return 'report' in question
    ? openReport(options, question.report)
    : explainNode(options, question.node, undefined, question.resource);
}

process.once('message', (inspection: Inspection) => {
  void answer(inspection)
    .then((result) => ({ result }), settleError)
    .then((outcome) => process.send!(outcome, () => process.exit()));
});
