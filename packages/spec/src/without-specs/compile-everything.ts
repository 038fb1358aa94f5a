import { availableParallelism } from 'node:os';
import path from 'node:path';
import { FACTER_VERSION } from '@bunraku/agent/facts';
import type { CompilerSettings } from '@bunraku/compiler';
import {
  answerFrom,
  factsDocumentOf,
  layoutAt,
  type CodeVersion,
  type Question,
  type Site,
  type SiteNode,
} from '@bunraku/site';
import { WorkerPool } from '@bunraku/site/pool';
import { DiagnosticError, Hash, problem, type Diagnostic } from '@bunraku/values';
import { fixturesFolder, type Project } from '../project/project.ts';
import { startSpecRuby, withGemNamed } from '../rspec/spec-ruby.ts';
import { moduleSubjects, siteSubjects, type Subject } from './subjects.ts';
import type { TrialJob, TrialSettings } from './trial-worker.ts';

/** For a class or an example, which belongs to no node. */
const ANY_NODE = 'test.example.com';
const AHEAD_FOR_EACH_JOB = 4;

export interface Trial {
  readonly label: string;
  /** Empty if it passed. */
  readonly faults: readonly Diagnostic[];
  /** Why it says nothing about the code. */
  readonly skipped?: string | undefined;
}

function supportedSystems(systems: NonNullable<Project['systems']>): [string, Hash][] {
  const ruby = startSpecRuby();
  try {
    const found = [
      ...(ruby.call('supported_systems', [Hash.of({ facterVersion: FACTER_VERSION }), systems]) as Hash),
    ] as [string, Hash][];
    if (found.length > 0) return found;
    throw problem('no-facts', 'facterdb has no facts for any system in metadata.json', {
      hint: 'Give some with --facts.',
    });
  } catch (error) {
    throw withGemNamed(error);
  } finally {
    ruby.close();
  }
}

function planOf(project: Project, settings: CompilerSettings, environment: string): [CodeVersion, Subject[]] {
  if (project.moduleName === undefined) return [{ environment }, siteSubjects(layoutAt({ environment }, settings)!)];
  const modulepath = [fixturesFolder(project), ...(settings.modulepath ?? settings.basemodulepath)];
  return [
    { environment, paths: { modulepath: modulepath.map((folder) => path.resolve(folder)) } },
    moduleSubjects(project.root),
  ];
}

const nothingToTest = ({ root }: Project): Error =>
  problem('nothing-to-test', `There are no specs, classes, examples, nodes or roles in ${root}`, {
    hint: 'Run it in the root of a module or of a control repository.',
  });

/** Any folder passes for a module, so this comes before fixtures are written into it. */
export function refuseEmptyModule(project: Project): void {
  if (project.moduleName !== undefined && moduleSubjects(project.root).length === 0) throw nothingToTest(project);
}

const lacksOnlyParameters = ({ className }: Subject, { message }: Diagnostic): boolean =>
  message.toLowerCase().startsWith(`class[${className}]:`) &&
  message.split('\n').every((line) => line.endsWith(']:') || line.includes('expects a value for parameter'));

export interface TrialOptions {
  /** In place of each system's or node's facts. */
  readonly factsFile: string | undefined;
  /** By default one for each core. */
  readonly jobs: number | undefined;
  readonly memoryMiB: number;
}

/** Compiles each subject on each supported system, or else with the node's own facts, and looks for cycles. */
export async function* compileEverything(
  project: Project,
  site: Site,
  { factsFile, jobs = availableParallelism(), memoryMiB }: TrialOptions,
): AsyncIterable<Trial> {
  const { compiler, environment } = site.options;
  const [version, subjects] = planOf(project, compiler, environment);
  if (subjects.length === 0) throw nothingToTest(project);
  const pool = new WorkerPool<TrialJob, Diagnostic[], Question>({
    script: new URL('trial-worker.js', import.meta.url),
    settings: { compiler, version, hasStore: site.store !== undefined } satisfies TrialSettings,
    size: jobs,
    timeoutSeconds: compiler.compileTimeoutSeconds,
    memoryMiB,
  });

  async function attempt(subject: Subject, label: string, known: SiteNode): Promise<Trial> {
    const classification = subject.node === undefined ? undefined : known.classification;
    const job = { node: { ...known, facts: factsDocumentOf(known), classification }, manifest: subject.manifest };
    try {
      return { label, faults: await pool.run(job, (question) => answerFrom(site.store, question)) };
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const isSkipped = project.moduleName !== undefined && lacksOnlyParameters(subject, error.diagnostic);
      return isSkipped ? { label, faults: [], skipped: 'it needs parameters' } : { label, faults: [error.diagnostic] };
    }
  }

  // A few are under way ahead of the one that is reported next.
  const begun: Promise<Trial>[] = [];
  try {
    const hasSystems = factsFile === undefined && project.systems;
    for (const [system, facts] of hasSystems ? supportedSystems(project.systems) : [[undefined, factsFile] as const]) {
      for (const subject of subjects) {
        const label = system === undefined ? subject.label : `${subject.label} on ${system}`;
        const trial = attempt(subject, label, await site.node(subject.node ?? ANY_NODE, facts));
        // Its failure is met when its turn comes.
        trial.catch(() => undefined);
        if (begun.push(trial) > jobs * AHEAD_FOR_EACH_JOB) yield begun.shift()!;
      }
    }
    yield* begun;
  } finally {
    await pool.close();
  }
}
