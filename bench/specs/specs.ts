/** Modules' own suites, under RSpec with Puppet and under `bunraku test`: the same statuses, in how much less time. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { SPEC_PATTERN } from '../../packages/spec/src/project/project.ts';
import { printMachine } from '../support/markdown.ts';
import { chosen, type Options } from '../support/options.ts';
import { BUNRAKU, median, PROJECT, requireProgram } from '../support/processes.ts';
import { printRows, type Row } from '../table/row.ts';

interface Example {
  readonly id: string;
  readonly status: string;
  readonly run_time: number;
}

interface Run {
  readonly ms: number;
  readonly examples: readonly Example[];
}

function run([program, ...words]: readonly string[], module: string, variables = {}): Run {
  const out = path.resolve('report.json');
  fs.rmSync(out, { force: true });
  const env = { ...process.env, LC_ALL: 'C.UTF-8', COVERAGE: 'no', ...variables };
  const startedAt = performance.now();
  const { stderr } = spawnSync(program!, [...words, '--pattern', SPEC_PATTERN, '--format', 'json', '--out', out], {
    cwd: module,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - startedAt;
  const report = fs.existsSync(out) ? fs.readFileSync(out, 'utf8') : '';
  const all = report === '' ? [] : (JSON.parse(report) as { examples: Example[] }).examples;
  // The coverage report adds one from a file of its own.
  const examples = all.filter(({ id }) => id.startsWith('./'));
  if (examples.length > 0) return { ms, examples };
  throw new Error(`${program} ran no example in ${module}:\n${report.slice(0, 1000)}${stderr.toString().slice(-2000)}`);
}

function peerRun(name: string, module: string, { keep, oursOnly }: Options): Run {
  const kept = keep && path.join(keep, `${name}.json`);
  if (oursOnly) return JSON.parse(fs.readFileSync(kept!, 'utf8')) as Run;
  requireProgram('rspec', 'apt-get install ruby-rspec-puppet ruby-puppetlabs-spec-helper ruby-rspec-puppet-facts');
  const result = run(['rspec'], module);
  if (kept) fs.writeFileSync(kept, JSON.stringify(result));
  return result;
}

function differences(theirs: Run, ours: Run): string[] {
  const [left, right] = [theirs, ours].map(({ examples }) => new Map(examples.map(({ id, status }) => [id, status])));
  const ids = [...new Set([...left!.keys(), ...right!.keys()])].filter((id) => left!.get(id) !== right!.get(id));
  return ids.map((id) => `${id}: ${left!.get(id) ?? 'absent'} under RSpec, ${right!.get(id) ?? 'absent'} here`);
}

function compare(name: string, module: string, options: Options): Row & { readonly differing: string[] } {
  const theirs = peerRun(name, module, options);
  const list = path.resolve(`${name}.waits`);
  const ours = [...BUNRAKU, 'test', '--forge', 'none://', '--', '--require', `${PROJECT}/bench/specs/waits.rb`];
  const whole = run(ours, module, { NOTE_WAITS: list });
  const waits = new Set(fs.readFileSync(list, 'utf8').split('\n'));
  const waiting = theirs.examples.filter(({ id }) => waits.has(id));
  const times = Array.from({ length: options.rounds }, () => run(ours, module, { SKIP_WAITS: list }).ms);
  return {
    work: `${name}: ${theirs.examples.length} examples, less ${waiting.length} that wait for a child`,
    unit: 'ms',
    theirs: waiting.reduce((rest, { run_time: seconds }) => rest - 1000 * seconds, theirs.ms),
    ours: median(times),
    bar: 10,
    goal: 30,
    differing: differences(theirs, whole).map((line) => `${name} ${line}`),
  };
}

export function specs(options: Options): boolean {
  const { repository: folder, keep, oursOnly } = options;
  if (oursOnly && !keep) throw new Error('--ours-only needs --keep, and what an earlier run left there');
  if (keep) fs.mkdirSync(keep, { recursive: true });
  const names = fs.readdirSync(folder).filter((name) => fs.existsSync(path.join(folder, name, 'spec')));
  if (names.length === 0) throw new Error(`${folder} holds no module with specs`);
  const modules = Object.fromEntries(names.map((name) => [name, path.join(folder, name)]));
  printMachine();
  const rows = chosen(modules, options).map(([name, module]) => compare(name, module, options));
  const isFast = printRows(rows);
  const differing = rows.flatMap((row) => row.differing);
  console.log(differing.length === 0 ? 'Every example has the same status under both.' : differing.join('\n'));
  return isFast && differing.length === 0;
}
