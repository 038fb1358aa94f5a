import path from 'node:path';
import { Site } from '@bunraku/site';
import {
  compileEverything,
  hasSpecs,
  nextEdits,
  prepareFixtures,
  puppetVersionFor,
  readProject,
  refuseEmptyModule,
  runSpecs,
  SPEC_PATTERN,
  SpecDependencies,
  type Project,
} from '@bunraku/spec';
import { DiagnosticError, logEntryOf, renderDiagnostic } from '@bunraku/values';
import { defineCommand, usageError, type Invocation } from '../shell/command.ts';
import { isControlRepository } from '../site/compiler-settings.ts';
import { openModuleCache } from '../site/module-cache.ts';
import { suppliedCompilerSettings } from '../site/puppetfile-modules.ts';
import { suppliedSiteOptions } from '../site/site.ts';
import { counted, painter, print } from '../terminal/output.ts';
import { clearProgress } from '../terminal/progress.ts';

const RSPEC_OPTIONS = {
  pattern: { value: 'GLOB', short: 'P', doc: 'The spec files; by default all but acceptance tests and fixtures.' },
  'exclude-pattern': { value: 'GLOB', doc: 'Spec files to leave out.' },
  example: { value: 'TEXT', short: 'e', doc: 'Only examples whose description has this text.' },
  tag: { value: 'TAG', short: 't', doc: 'Only examples with this tag, or without it as ~TAG.' },
  format: {
    value: 'NAME',
    short: 'f',
    doc: "One of RSpec's formats: progress, documentation, json, html, or a class.",
  },
  out: { value: 'FILE', short: 'o', doc: 'Write the report to a file.' },
  'fail-fast': { doc: 'Stop at the first failure.' },
} as const;

const OPTIONS = {
  ...RSPEC_OPTIONS,
  jobs: {
    value: 'COUNT',
    short: 'j',
    doc: 'How many specs or compiles run at once; by default up to one for each core.',
  },
  watch: { doc: 'Stay, and run again what each edit affects.' },
  fixtures: { doc: 'Install the newest of everything in .fixtures.yml, in place of what is there.' },
  'no-specs': { doc: 'Compile everything, as in a project without specs.' },
  facts: { value: 'FILE', doc: "Without specs: the facts to compile with, in place of each system's or node's." },
} as const;

type Test = Invocation<typeof OPTIONS>;

const chosenForRspec = ({ options }: Test): string[] =>
  Object.keys(RSPEC_OPTIONS).flatMap((name) => {
    const value = options[name as keyof typeof RSPEC_OPTIONS];
    return value ? [`--${name}`, ...(value === true ? [] : [value])] : [];
  });

function rspecArguments(test: Test, words: readonly string[]): string[] {
  const hasPaths = words.some((word) => /^(?:\.\/)?spec(?:\/|$)|_spec\.rb/.test(word) || path.isAbsolute(word));
  const defaults = hasPaths
    ? ['--exclude-pattern', '{fixtures,acceptance}/**{,/*/**}/*_spec.rb']
    : ['--pattern', SPEC_PATTERN];
  return [...(test.options.pattern === undefined ? defaults : []), ...chosenForRspec(test), ...words];
}

async function compileAll(
  project: Project,
  { options, settings, log }: Test,
  jobs: number | undefined,
): Promise<number> {
  const choices = { factsFile: options.facts, jobs, memoryMiB: settings.get('compile_memory') };
  const paint = painter(settings);
  const tally = { passed: 0, failed: 0, skipped: 0 };
  await Site.use(await suppliedSiteOptions(settings, log), async (site) => {
    for await (const { label, faults, skipped } of compileEverything(project, site, choices)) {
      const verdict = skipped ? 'skipped' : faults.length > 0 ? 'failed' : 'passed';
      tally[verdict]++;
      const colour = ({ passed: 'green', failed: 'red', skipped: 'yellow' } as const)[verdict];
      print(`${paint(colour, verdict.padEnd(7))} ${label}${skipped ? `: ${skipped}` : ''}`);
      for (const fault of faults) print(renderDiagnostic(fault).replaceAll(/^/gm, '        '));
    }
  });
  print(`\n${counted(tally.passed + tally.failed, 'catalog')}, ${tally.failed} failed, ${tally.skipped} skipped`);
  return tally.failed > 0 ? 1 : 0;
}

async function watch(
  test: Test,
  once: (words: readonly string[]) => Promise<unknown>,
  dependencies: SpecDependencies | undefined,
): Promise<never> {
  const { args, options, log } = test;
  const flags = args.filter((word) => word.startsWith('-'));
  for (let words: readonly string[] | undefined = args; ;) {
    // Begun first, so that an edit during the run is not missed.
    const edits = nextEdits(process.cwd(), options.out === undefined ? [] : [path.relative('.', options.out)]);
    try {
      if (words) await once(words);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      log(logEntryOf(error.diagnostic));
    }
    log({ level: 'notice', message: 'Waiting for an edit' });
    const edited = await edits;
    const affected = args.length === flags.length ? dependencies?.affectedBy(edited) : undefined;
    words = affected === undefined ? args : affected.length > 0 ? [...affected, ...flags] : undefined;
  }
}

export default defineCommand({
  description:
    'Specs run with RSpec, and without Puppet. With no specs it compiles each class and example, or each node and role. Words after -- go to RSpec.',
  arguments: '[PATH...]',
  options: OPTIONS,
  settings: ['puppet_version', 'forge', 'module_cache'],
  section: 'server',
  examples: [
    'bunraku test',
    'bunraku test spec/classes/init_spec.rb:42',
    'bunraku test --watch',
    'bunraku test -- --order rand',
  ],
  async run(test) {
    const { args, options, log } = test;
    const jobs = options.jobs === undefined ? undefined : Number(options.jobs);
    if (jobs !== undefined && !(Number.isInteger(jobs) && jobs > 0))
      throw usageError('--jobs must be a whole number above 0');
    const project = readProject(process.cwd(), isControlRepository('.'));
    const settings = test.settings.isSet('puppet_version')
      ? test.settings
      : test.settings.with({ puppet_version: puppetVersionFor(project, test.settings.get('puppet_version')) });
    const forRspec = [...chosenForRspec(test), ...args];
    const usesSpecs = !options['no-specs'] && (args.length > 0 || options.pattern !== undefined || hasSpecs(project));
    if (!usesSpecs && forRspec.length > 0) throw usageError(`${forRspec[0]} is for specs, and none are run here`);
    if (!usesSpecs) refuseEmptyModule(project);
    const openCache = (): ReturnType<typeof openModuleCache> => openModuleCache(settings, log);
    await prepareFixtures(project, { refresh: options.fixtures, openCache, log }).finally(clearProgress);

    const dependencies = usesSpecs && options.watch ? new SpecDependencies(project.root) : undefined;
    const once = async (words: readonly string[]): Promise<number> => {
      if (!usesSpecs) return compileAll(project, { ...test, settings }, jobs);
      const result = await runSpecs({
        settings: await suppliedCompilerSettings(settings, log),
        args: rspecArguments(test, words),
        jobs,
        notesReads: dependencies !== undefined,
      });
      dependencies?.learn(result);
      return result.status;
    };
    return options.watch ? watch(test, once, dependencies) : once(args);
  },
});
