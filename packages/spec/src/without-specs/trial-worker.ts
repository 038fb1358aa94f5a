/** The entry of a thread that compiles subjects. */
import type { CompilerSettings } from '@bunraku/compiler';
import { graphFaults } from '@bunraku/preview/faults';
import type { Ask, CodeVersion, Question, SiteNode } from '@bunraku/site';
import { NodeCompiler, serveJobs } from '@bunraku/site/worker';
import type { Diagnostic } from '@bunraku/values';
import type { Subject } from './subjects.ts';

export interface TrialSettings {
  readonly compiler: CompilerSettings;
  readonly version: CodeVersion;
  readonly hasStore: boolean;
}

export interface TrialJob extends Pick<Subject, 'manifest'> {
  readonly node: SiteNode;
}

serveJobs<TrialSettings, TrialJob, Diagnostic[], Question>(({ compiler: settings, version, hasStore }, ask) => {
  const compiler = new NodeCompiler(settings, { supervised: true });
  const options = { explain: true, log: () => undefined, ask: hasStore ? (ask as Ask) : undefined };
  return ({ node, manifest }) => graphFaults(compiler.compile(node, version, { ...options, manifest }));
});
