import fs from 'node:fs';
import { refusedTypeReason } from '@bunraku/values';
import { expect, test } from 'vitest';
import { OWN_PROCESSES, PROJECT, run, stateFlags } from '../../../test/support/cli.ts';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { fallbackFunctions } from '../src/functions/index.ts';
import { shippedFunctions } from '../src/linker/shipped-functions.ts';
import { evaluate, failure } from './support/check.ts';

test('docs/reference/functions.md is what scripts/functions-page.ts prints', async () => {
  const { stdout } = await run([process.execPath, 'scripts/run-typescript.js', 'scripts/functions-page.ts'], {
    cwd: PROJECT,
  });
  expect(fs.readFileSync(`${PROJECT}/docs/reference/functions.md`, 'utf8')).toBe(stdout);
});

const LIST_NAMES = `
  require 'json'
  require 'puppet'
  Puppet.initialize_settings(ARGV)
  home = File.dirname(Puppet.method(:initialize_settings).source_location.first)
  names = ->(folder) { Dir["#{home}/puppet/#{folder}/*.rb"].map { |file| File.basename(file, '.rb') } }
  loaders = Puppet::Pops::Loaders.new(Puppet::Node::Environment.create(:bare, []))
  loaded = Puppet.override(loaders: loaders) { loaders.private_environment_loader.discover(:type).map(&:name) }
  resource_types = Puppet::Pops::Loader::StaticLoader::BUILTIN_TYPE_NAMES_LC.to_a
  puts JSON.generate(
    functions: names['functions'] | names['parser/functions'],
    types: (loaded | names['datatypes']) - resource_types,
  )`;

describeNeeding(['puppet'], 'what the installed Puppet ships', () => {
  let listing;
  const listed = async () => {
    listing ??= run([...OWN_PROCESSES, 'ruby', '-W0', '-e', LIST_NAMES, '--', ...stateFlags(scratch())]);
    const { stdout, stderr } = await listing;
    expect(stderr).toBe('');
    return JSON.parse(stdout);
  };

  test('each function is implemented, or refused with a reason', async () => {
    const { functions } = await listed();
    expect(functions.length).toBeGreaterThan(100);
    // PuppetDB's terminus puts its function among Puppet's own.
    const ours = new Map([...shippedFunctions, ['puppetdb_query', fallbackFunctions.get('puppetdb_query')]]);
    expect(functions.filter((name) => !ours.get(name))).toEqual([]);
    const refused = functions.filter((name) => ours.get(name).signatures.length === 0);
    expect(refused).toEqual(['import']);
    expect(failure("call('import', 'a.pp')").message).toMatch(/'import' is not supported\. \w/);
  });

  test('each data type is implemented, or refused with a reason', async () => {
    const { types } = await listed();
    expect(types).toEqual(expect.arrayContaining(['integer', 'richdata', 'deferred', 'error']));
    for (const name of types) {
      const written = name.replaceAll(/(?<=^|::)[a-z]/g, (letter) => letter.toUpperCase());
      const reason = refusedTypeReason(name);
      if (reason) expect(failure(`$type = ${written}['x']`).message, name).toContain(reason);
      else expect(evaluate(`${written} =~ Type`), name).toBe(true);
    }
  });
});
