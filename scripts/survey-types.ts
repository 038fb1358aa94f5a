// The work of `scripts/survey-types`. The exit status is 1 if a type does not load, or meets a gap in the stand-in.
import fs from 'node:fs';
import path from 'node:path';
import { gatherFacts } from '../packages/agent/src/facts/index.ts';
import type { Host } from '../packages/agent/src/providers/provider.ts';
import { rubyTypeNames } from '../packages/agent/src/providers/ruby/libraries.ts';
import { localModules } from '../packages/agent/src/run/local-modules.ts';
import { catalogFor } from '../packages/agent/src/run/survey.ts';
import { declare } from '../packages/agent/src/transaction/declare.ts';
import { Inventory } from '../packages/agent/src/transaction/inventory.ts';
import { runSettings } from '../apps/cli/src/run/run-settings.ts';
import { hostOf } from '../packages/agent/src/run/run.ts';
import { Settings } from '../apps/cli/src/settings/settings.ts';
import { RubyError } from '../packages/ruby/src/index.ts';
import { messageOf } from '../packages/values/src/index.ts';

type Outcome = 'listed' | 'read' | 'has no tool here' | 'needs more than a title' | 'fails on this machine' | 'GAP';

/** Most types take one of these forms of title. */
const TITLES = ['survey', 'survey/survey', '/survey', 'survey@localhost'];

const [modules = '', ...chosen] = process.argv.slice(2);
const log = (): void => {};

const isGap = (error: unknown): boolean => error instanceof RubyError && error.className === 'PuppetShim::Unsupported';

async function readOne(inventory: Inventory, type: string): Promise<[Outcome, unknown?]> {
  let refusal: unknown;
  for (const title of TITLES) {
    const resource = await inventory
      .standalone(declare({ type, title, parameters: new Map() }))
      .catch((error: unknown) => void (refusal = error));
    if (!resource) continue;
    if (await resource.provider.readiness?.unsuitable?.(resource.spec)) return ['has no tool here'];
    await resource.provider.survey?.read(resource.spec);
    return ['read'];
  }
  return [messageOf(refusal).includes('bunraku does not provide') ? 'GAP' : 'needs more than a title', refusal];
}

async function survey(host: Host, type: string): Promise<[Outcome, unknown?]> {
  // An attribute that the native copy of a type lacks makes the module's own code serve it.
  const catalog = catalogFor(type, { title: 'survey', parameters: new Map([['surveyed', true]]) });
  const inventory = new Inventory(catalog, { host, log });
  try {
    try {
      await inventory.registry.check();
      await inventory.registry.schemaOf(type);
    } catch (error) {
      return ['GAP', error];
    }
    try {
      if (await (await inventory.usualProviderOf(type)).survey?.instances?.()) return ['listed'];
    } catch (error) {
      if (isGap(error)) throw error;
      if (messageOf(error).includes('suitable provider')) return ['has no tool here'];
    }
    return await readOne(inventory, type);
  } catch (error) {
    return [isGap(error) ? 'GAP' : 'fails on this machine', error];
  } finally {
    await inventory.close();
  }
}

const settings = new Settings().with({ vardir: path.resolve('var') });
const facts = await gatherFacts({ certname: 'survey', puppetVersion: settings.get('puppet_version'), log });
const host = hostOf(runSettings(settings), { ...localModules([modules]), facts });
const counts = new Map<Outcome, number>();
for (const module of chosen.length > 0 ? chosen : fs.readdirSync(modules).sort()) {
  for (const type of rubyTypeNames({ ...host, libraries: [path.join(modules, module, 'lib')] })) {
    const [outcome, error] = await survey(host, type);
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    console.log(`${module}\t${type}\t${outcome}${error ? `\t${messageOf(error).replaceAll(/\s+/g, ' ')}` : ''}`);
  }
}
const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
console.log(`\n${total} types: ${[...counts].map(([outcome, count]) => `${count} ${outcome}`).join(', ')}`);
process.exitCode = counts.has('GAP') ? 1 : 0;
