import { applyOnThisMachine, asOnlyRun, hostOf, startReport, type Surroundings } from '@bunraku/agent';
import { catalogFor, findSchema, listResources, readResource, typeNames, type Instance } from '@bunraku/agent/survey';
import { METAPARAMETERS, type ResourceSchema } from '@bunraku/catalog';
import { didYouMean, Hash, type Log } from '@bunraku/values';
import { localSurroundings } from '../run/local-modules.ts';
import { runSettings } from '../run/run-settings.ts';
import type { Settings } from '../settings/settings.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { asManifest, orderedAttributes } from '../terminal/resource-manifest.ts';
import { print } from '../terminal/output.ts';

/** Properties that also say where a resource is to be looked for. */
const LOCATING_PROPERTIES = ['target', 'user', 'line'];

function parseAssignments(words: readonly string[], schema: ResourceSchema): Map<string, string> {
  return new Map(
    words.map((word) => {
      const [, name, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
      if (name === undefined || value === undefined) throw usageError(`Expected ATTRIBUTE=VALUE, not '${word}'`);
      if (name === 'name' || schema.attributes.has(name) || METAPARAMETERS.has(name)) return [name, value];
      throw usageError(`${schema.name} has no parameter named '${name}'`, didYouMean(name, schema.attributes.keys()));
    }),
  );
}

/** False if the change failed. It is journaled like any run, but leaves the hooks and last-run files to real runs. */
function change(type: string, wanted: Instance, settings: Settings, around: Surroundings, log: Log): Promise<boolean> {
  const run = { ...runSettings(settings), hooks: {} };
  return asOnlyRun(run, log, async (signal) => {
    const reporter = startReport(run, log);
    const report = await applyOnThisMachine(catalogFor(type, wanted), run, { ...around, reporter, signal });
    return report.status !== 'failed';
  });
}

async function asYaml(type: string, resources: readonly Instance[]): Promise<string> {
  const byTitle = new Hash(resources.map((resource) => [resource.title, new Hash(orderedAttributes(resource))]));
  return (await import('@bunraku/values/yaml')).toYaml(new Hash([[type, byTitle]]));
}

export default defineCommand({
  description:
    'It prints one resource, or all of a type, as a manifest. With ATTRIBUTE=VALUE it first applies those values, ' +
    'which rollback can undo. Passwords are left out.',
  arguments: '[TYPE] [TITLE] [ATTRIBUTE=VALUE...]',
  options: {
    to_yaml: { short: 'y', doc: 'Print YAML, as Hiera and create_resources take it.' },
    types: { short: 't', doc: 'List the types.' },
  },
  settings: ['noop', 'modulepath', 'environment'],
  section: 'user',
  examples: ['bunraku resource user root', 'bunraku resource package', 'bunraku resource host db ip=10.0.0.5 --noop'],
  async run({ args: [word, title, ...assignments], options, settings, log }) {
    if ((word === undefined) !== options.types) throw usageError('Give either TYPE or --types');
    const surroundings = await localSurroundings(settings, compilerSettings(settings), log);
    const host = hostOf(runSettings(settings), surroundings);
    if (word === undefined) return print(typeNames(host).join('\n'));

    const type = word.toLowerCase();
    const schema = await findSchema(type, host, log);
    const parameters = parseAssignments(assignments, schema);
    const applied =
      !title || parameters.size === 0 || (await change(type, { title, parameters }, settings, surroundings, log));
    if (!applied) return 1;

    const locates = (name: string): boolean =>
      name !== 'ensure' && (schema.attributes.get(name)?.kind !== 'property' || LOCATING_PROPERTIES.includes(name));
    const locators = new Map([...parameters].filter(([name]) => locates(name)));
    const found =
      title === undefined
        ? await listResources(type, host, log)
        : [await readResource(type, { title, parameters: locators }, host, log)];
    if (options.to_yaml) print(await asYaml(type, found));
    else if (found.length > 0) print(found.map((resource) => asManifest(type, resource)).join(''));
    return 0;
  },
});
