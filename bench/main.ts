import { messageOf } from '../packages/values/src/index.ts';
import { consolePages } from './console.ts';
import { deploy } from './deploy.ts';
import { growth } from './growth/growth.ts';
import { oneNode } from './one-node.ts';
import { orders } from './orders.ts';
import { rubyTypes } from './ruby-types.ts';
import { soak } from './soak.ts';
import { specs } from './specs/specs.ts';
import { store } from './store.ts';
import { readOptions, USAGE, type Options } from './support/options.ts';
import { useBuild } from './support/processes.ts';
import { table } from './table/table.ts';

/** Each says whether every figure met its bar. */
const BENCHMARKS: Readonly<Record<string, (options: Options) => boolean | Promise<boolean>>> = {
  table,
  node: oneNode,
  growth,
  soak,
  ruby: rubyTypes,
  store,
  deploy,
  orders,
  specs,
  console: consolePages,
};

const [name = '', ...words] = process.argv.slice(2);
try {
  if (!Object.hasOwn(BENCHMARKS, name) || words.includes('--help')) {
    console.log(USAGE);
    process.exit([name, ...words].includes('--help') ? 0 : 1);
  }
  const options = readOptions(words, name !== 'specs');
  if (options.build) useBuild(options.build);
  process.exit((await BENCHMARKS[name]!(options)) ? 0 : 2);
} catch (error) {
  console.error(`Error: ${messageOf(error)}`);
  process.exit(1);
}
