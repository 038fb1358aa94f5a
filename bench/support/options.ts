import path from 'node:path';
import { parseArgs } from 'node:util';
import { PROJECT } from './processes.ts';

const FLEET = path.join(PROJECT, 'bench/fleet');

export const USAGE = `usage: bench/run table [REPOSITORY]   everything, beside Puppet and Puppet Server
       bench/run node [REPOSITORY]    one compile, cold and warm, beside Puppet
       bench/run soak [REPOSITORY]    the server's memory over new nodes and deploys
       bench/run store [REPOSITORY]   the store's size and speed, on SQLite and PostgreSQL
       bench/run ruby                 a run with 100 Ruby resources, beside Puppet
       bench/run growth               what ten times as much costs
       bench/run deploy               30 modules from git and a Forge, beside g10k
       bench/run orders               5,000 waiting agents, and how soon one starts
       bench/run console              each page of the console, with a large fleet
       bench/run specs FOLDER         the suites of the modules there, their fixtures in place, beside RSpec and Puppet

REPOSITORY is a control repository: the folder of one environment, with its modules installed. Without one,
it is bench/fleet with Debian 13's modules, its own facts, and the nodes web-#,db-#.

  --nodes A,B            kinds of node; a # stands for a number
  --basemodulepath PATH  more modules
  --facts FILE           the nodes' facts as JSON (with a REPOSITORY, by default this machine's)
  --enc PROGRAM          an external node classifier
  --rows A,B             table: some of server, agent, compile, diff, files, notify, packages, facts, traffic
                         growth: some of resources, classes, collectors, keys, erb, erb-calls,
                           erb-changes, epp, arguments, files, journal, queries
                         store: some of runs, fleet, collection
                         specs: some of the modules
  --ours-only            table: leave the peers out; specs: take the peer's results from --keep
  --keep FOLDER          specs: where the peer's results are kept
  --rounds N             table, growth, specs: a figure is the median of so many runs (3)
  --warm-up SECONDS      table: for each server (240)
  --seconds SECONDS      table: of each run of load, on each server with each kind of node (30)
  --quick                table: --ours-only --rounds 1 --warm-up 12 --seconds 5, and no sizing
  --environments N       table: the nodes of the server's rows are spread over so many copies (1)
  --build FOLDER         measure the built clone there in place of this one
  --earlier FOLDER       table: the built clone that diff is held against, such as the last release
  --compiles N           soak: how many (20000)
  --runs N               store: how many unchanged runs are measured in each arrangement (320)
  --fleet N              store, console: how many nodes are written (10000)
  --profile FOLDER       write V8's CPU profiles of bunraku's server there

Results are Markdown on standard output. The exit status is 2 if a figure misses its bar, and 1 on an error.`;

export interface Options {
  readonly repository: string;
  readonly nodes: readonly string[];
  readonly basemodulepath: readonly string[];
  readonly facts: string | undefined;
  readonly enc: string | undefined;
  readonly rows: readonly string[] | undefined;
  readonly oursOnly: boolean;
  readonly keep: string | undefined;
  readonly quick: boolean;
  readonly build: string | undefined;
  readonly earlier: string | undefined;
  readonly rounds: number;
  readonly environments: number;
  readonly warmUpSeconds: number;
  readonly seconds: number;
  readonly compiles: number;
  readonly runs: number;
  readonly fleet: number;
  readonly profile: string | undefined;
}

const absolute = (file: string): string => path.resolve(process.env.BENCH_CALLER!, file);

function positive(name: string, text: string): number {
  if (!(Number(text) > 0)) throw new Error(`--${name} must be a positive number, not '${text}'`);
  return Number(text);
}

export function readOptions(args: string[], needsNodes: boolean): Options {
  const text = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      nodes: text,
      basemodulepath: text,
      facts: text,
      enc: text,
      rows: text,
      profile: text,
      keep: text,
      'ours-only': { type: 'boolean', default: false },
      quick: { type: 'boolean', default: false },
      build: text,
      earlier: text,
      rounds: text,
      environments: { ...text, default: '1' },
      'warm-up': text,
      seconds: text,
      compiles: { ...text, default: '20000' },
      runs: { ...text, default: '320' },
      fleet: { ...text, default: '10000' },
    },
  });
  if (positionals.length > 1) throw new Error(`Unexpected argument '${positionals[1]}'`);
  const [repository] = positionals;
  if (needsNodes && repository !== undefined && values.nodes === undefined)
    throw new Error('A REPOSITORY needs --nodes');
  const { quick, facts = repository === undefined ? path.join(FLEET, 'facts.json') : undefined } = values;
  return {
    repository: absolute(repository ?? path.join(FLEET, 'environments/production')),
    nodes: (values.nodes ?? 'web-#,db-#').split(','),
    basemodulepath: values.basemodulepath?.split(':').map(absolute) ?? [],
    facts: facts && absolute(facts),
    enc: values.enc && absolute(values.enc),
    rows: values.rows?.split(','),
    oursOnly: values['ours-only'] || quick,
    keep: values.keep && absolute(values.keep),
    quick,
    build: values.build && absolute(values.build),
    earlier: values.earlier && absolute(values.earlier),
    rounds: Math.ceil(positive('rounds', values.rounds ?? (quick ? '1' : '3'))),
    environments: Math.ceil(positive('environments', values.environments)),
    warmUpSeconds: positive('warm-up', values['warm-up'] ?? (quick ? '12' : '240')),
    seconds: positive('seconds', values.seconds ?? (quick ? '5' : '30')),
    compiles: positive('compiles', values.compiles),
    runs: positive('runs', values.runs),
    fleet: positive('fleet', values.fleet),
    profile: values.profile && absolute(values.profile),
  };
}

/** The entries of `all` that `--rows` names. */
export function chosen<Entry>(all: Readonly<Record<string, Entry>>, { rows }: Options): [string, Entry][] {
  const unknown = rows?.find((name) => !Object.hasOwn(all, name));
  if (unknown !== undefined) throw new Error(`--rows takes ${Object.keys(all).join(', ')}, not '${unknown}'`);
  return Object.entries(all).filter(([name]) => rows?.includes(name) ?? true);
}
