import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/cli.ts';
import { scratch, swap, writeFiles } from '../support/scratch.ts';
import { site, startServer } from '../support/server.ts';

/** Each file of a module, in the version given. The Ruby keeps what it can of earlier calls. */
const PARTS: Record<string, (version: number) => string> = {
  'manifests/init.pp': (version) => `class m ($data) {
    notify {
      'code': message => ${version};
      'data': message => $data;
      'function': message => [m::remember($facts['word']), m::remember('again'), m::pure($facts['word'])];
      'template': message => [template('m/t.erb'), epp('m/t.epp'), file('m/f')];
    }
  }`,
  'data/common.yaml': (version) => `m::data: 'common ${version} %{facts.word}'`,
  'data/a.yaml': (version) => (version % 2 ? `m::data: 'own ${version}'` : '{}'),
  'templates/t.erb': (version) => `${version} <%= @facts['word'].upcase %> <%= scope['trusted']['certname'] %>`,
  'templates/t.epp': (version) => `${version} <%= $facts['word'] %>`,
  'files/f': (version) => `${version}`,
  'lib/puppet_x/helper.rb': (version) => `module Helper; def self.version; ${version}; end; end`,
  'lib/puppet/functions/m/pure.rb': (version) =>
    `Puppet::Functions.create_function(:'m::pure') do\n def pure(word); "${version} #{word}"; end\nend`,
  'lib/puppet/functions/m/remember.rb': (version) => `require_relative '../../../puppet_x/helper'
    calls = []
    Puppet::Functions.create_function(:'m::remember') do
      define_method(:remember) { |word| [${version}, Helper.version, @first ||= word, (calls << word).dup] }
    end`,
};

const moduleAt = (version: number) => ({
  'hiera.yaml': "version: 5\nhierarchy: [{name: All, paths: ['%{trusted.certname}.yaml', common.yaml]}]",
  ...Object.fromEntries(Object.entries(PARTS).map(([file, content]) => [file, content(version)])),
});

const NODES = ['a', 'b', 'c'];

const STEP = fc.oneof(
  { weight: 6, arbitrary: fc.record({ node: fc.constantFrom(...NODES), word: fc.constantFrom('one', 'two', 'köln') }) },
  { weight: 2, arbitrary: fc.record({ edit: fc.constantFrom(...Object.keys(PARTS)) }) },
  { weight: 1, arbitrary: fc.record({ link: fc.constantFrom('environment', 'module'), back: fc.boolean() }) },
);

test(
  'any sequence of nodes and deploys on a warm server gives the catalogs of cold compiles',
  { timeout: 600_000 },
  async () => {
    const root = site();
    const production = path.join(root, 'conf/code/environments/production');
    const moduleLink = path.join(production, 'modules/m');
    const releases = { environment: [] as string[], module: [] as string[] };
    let version = 0;
    const newModule = () => scratch(moduleAt(++version));
    function newEnvironment() {
      const release = scratch({ 'manifests/site.pp': `include m\nnotify { 'site ${++version}': }` });
      swap(path.join(release, 'modules/m'), newModule());
      return release;
    }
    fs.rmSync(production, { recursive: true });
    swap(production, newEnvironment());

    const server = await startServer(root, ['--workers', '1']);
    const identities = await server.generate(...NODES);
    const library = await import(path.join(PROJECT, 'dist/lib/index.js'));
    const folders = Object.fromEntries(['conf', 'var', 'ssl'].map((name) => [`${name}dir`, path.join(root, name)]));

    // One long history, since what an earlier step leaves behind is the point.
    const steps = fc.sample(STEP, { seed: 20_261_231, numRuns: Number(process.env.BUNRAKU_DEPLOY_STEPS ?? 45) });
    for (const [position, step] of steps.entries()) {
      if ('edit' in step) {
        writeFiles(moduleLink, { [step.edit]: PARTS[step.edit]!(++version) });
      } else if ('link' in step) {
        const [link, make] = step.link === 'module' ? [moduleLink, newModule] : [production, newEnvironment];
        const target = (step.back && releases[step.link].at(-1)) || make();
        releases[step.link].push(fs.readlinkSync(link));
        swap(link, target);
      } else {
        const { node, word } = step;
        const warm = await server.catalog(node, { as: identities[NODES.indexOf(node)], facts: { word } });
        const cold = await library.compile(node, { settings: folders, facts: { word } });
        expect(warm.json.resources, JSON.stringify(steps.slice(0, position + 1))).toEqual(
          JSON.parse(cold.json).resources,
        );
      }
    }
  },
);
