import path from 'node:path';
import type { CompilerSettings } from '@bunraku/compiler';
import { graphFaults } from '@bunraku/preview/faults';
import { layoutAt, type CodeVersion, type Site } from '@bunraku/site';
import { DiagnosticError, Hash, problem, type Diagnostic } from '@bunraku/values';
import { fixturesFolder, type Project } from '../project/project.ts';
import { startSpecRuby, withGemNamed } from '../rspec/spec-ruby.ts';
import { moduleSubjects, siteSubjects, type Subject } from './subjects.ts';

/** For a class or an example, which belongs to no node. */
const ANY_NODE = 'test.example.com';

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
    const found = [...(ruby.call('supported_systems', [Hash.EMPTY, systems]) as Hash)] as [string, Hash][];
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

const lacksOnlyParameters = ({ className }: Subject, { message }: Diagnostic): boolean =>
  message.toLowerCase().startsWith(`class[${className}]:`) &&
  message.split('\n').every((line) => line.endsWith(']:') || line.includes('expects a value for parameter'));

/** Compiles each subject on each supported system, or else with the node's own facts, and looks for cycles. */
export async function* compileEverything(
  project: Project,
  site: Site,
  factsFile: string | undefined,
): AsyncIterable<Trial> {
  const [version, subjects] = planOf(project, site.options.compiler, site.options.environment);
  if (subjects.length === 0) {
    throw problem('nothing-to-test', `There are no specs, classes, examples, nodes or roles in ${project.root}`, {
      hint: 'Run it in the root of a module or of a control repository.',
    });
  }
  const systems =
    factsFile === undefined && project.systems ? supportedSystems(project.systems) : [[undefined, factsFile] as const];
  for (const [system, facts] of systems) {
    for (const subject of subjects) {
      const label = system === undefined ? subject.label : `${subject.label} on ${system}`;
      const known = await site.node(subject.node ?? ANY_NODE, facts);
      const node = subject.node === undefined ? { ...known, classification: undefined } : known;
      try {
        const choices = { manifest: subject.manifest, explain: true, log: () => undefined };
        yield { label, faults: graphFaults(await site.compile(node, choices, version)) };
      } catch (error) {
        if (!(error instanceof DiagnosticError)) throw error;
        const isSkipped = project.moduleName !== undefined && lacksOnlyParameters(subject, error.diagnostic);
        yield isSkipped ? { label, faults: [], skipped: 'it needs parameters' } : { label, faults: [error.diagnostic] };
      }
    }
  }
}
