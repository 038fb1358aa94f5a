/** Whole processes, from start to exit. */
import fs from 'node:fs';
import { managedFiles } from '../support/managed-files.ts';
import type { Options } from '../support/options.ts';
import { BUNRAKU, measure, medianCost, shell, stateFlags, type Cost } from '../support/processes.ts';
import { REFERENCE_COMPILE, requireSameResources, type Site, type WireCatalog } from '../support/site.ts';
import type { Row } from './row.ts';

const FILES = 5000;
const PACKAGES = Array.from({ length: 20 }, (_, index) => `bench-package-${index}`);
const [UNCHANGED, CHANGED] = [0, 2];

type Side = 'ours' | 'theirs';
type Pair<Result> = readonly [ours: Result, theirs: Result | undefined];

const both = <Result>({ oursOnly }: Options, run: (side: Side) => Result): Pair<Result> => [
  run('ours'),
  oursOnly ? undefined : run('theirs'),
];

function timeRow(work: string, [ours, theirs]: Pair<Cost>, targets: Pick<Row, 'bar' | 'goal'> = {}): Row {
  return { work, unit: 'ms', ours: ours.ms, theirs: theirs?.ms, ...targets };
}

function memoryRow([ours, theirs]: Pair<Cost>, targets: Pick<Row, 'bar' | 'goal'>): Row {
  return { work: 'Peak memory of that run', unit: 'MiB', ours: ours.peakMiB, theirs: theirs?.peakMiB, ...targets };
}

/** Neither side is given any module. */
function apply(side: Side, state: string, args: readonly string[], status: number): Cost {
  const flags = [...stateFlags(`${side}-${state}`), '--modulepath', '/nonexistent', '--detailed-exitcodes'];
  return measure([...(side === 'ours' ? BUNRAKU : ['puppet']), 'apply', ...args, ...flags], status);
}

export function compile(options: Options, site: Site): Row[] {
  const node = site.sampleNode;
  const [ours, theirs] = both(options, (side) => {
    const program = side === 'ours' ? [...BUNRAKU, 'compile'] : ['ruby', '-W0', REFERENCE_COMPILE];
    const command = [...program, ...site.compileArguments(node, `${side}-compile`)];
    const first = measure(command);
    return { first, later: medianCost(side === 'ours' ? 5 : 3, () => measure(command)) };
  });
  if (theirs)
    requireSameResources(JSON.parse(ours.first.output) as WireCatalog, JSON.parse(theirs.first.output) as WireCatalog);
  return [
    timeRow(`\`compile ${node}\` as a whole process`, [ours.later, theirs?.later], { bar: 4, goal: 10 }),
    timeRow('The same, before any parsed code is on disk', [ours.first, theirs?.later]),
  ];
}

export function files(options: Options): Row[] {
  const [ours, theirs] = both(options, (side) => {
    const [folder, state] = [`${side}-files`, 'state'];
    const first = medianCost(side === 'ours' ? options.rounds : 1, () => {
      fs.rmSync(`${side}-${state}`, { recursive: true, force: true });
      const managed = managedFiles(folder, FILES);
      const cost = apply(side, state, [managed.manifest], CHANGED);
      managed.verify();
      return cost;
    });
    const runs = side === 'ours' ? Math.max(5, options.rounds) : options.rounds;
    return { first, later: medianCost(runs, () => apply(side, state, [`${folder}.pp`], UNCHANGED)) };
  });
  return [
    timeRow('First `apply` of 5,000 files, journal on', [ours.first, theirs?.first], { bar: 3, goal: 10 }),
    timeRow('`apply` of 5,000 files with nothing to change', [ours.later, theirs?.later], { bar: 25, goal: 50 }),
    memoryRow([ours.later, theirs?.later], { bar: 2, goal: 4 }),
  ];
}

export function notify(options: Options): Row[] {
  const costs = both(options, (side) =>
    medianCost(7, () => apply(side, 'notify', ['-e', "notify { 'hello': }"], CHANGED)),
  );
  return [timeRow('`apply -e` of one `notify`', costs, { bar: 6, goal: 15 }), memoryRow(costs, { bar: 1, goal: 2 })];
}

/** The system's own package database stays, so that apt does its usual work. */
const LOCAL_REPOSITORY = String.raw`
  mkdir -p debs
  for name in ${PACKAGES.join(' ')}; do
    mkdir -p tree/$name/DEBIAN tree/$name/usr/share/$name
    echo $name >tree/$name/usr/share/$name/README
    printf '%s\n' "Package: $name" 'Version: 1' 'Architecture: all' 'Maintainer: none' 'Description: none' >tree/$name/DEBIAN/control
    deb=debs/$name.deb
    dpkg-deb --build tree/$name $deb >&2
    dpkg-deb --field $deb
    printf '%s\n' "Filename: $name.deb" "Size: $(wc -c <$deb)" "SHA256: $(sha256sum <$deb | cut -d' ' -f1)" ''
  done >debs/Packages
  rm -rf /etc/apt/sources.list.d /var/lib/apt/lists/*
  echo "deb [trusted=yes] file:$PWD/debs ./" >/etc/apt/sources.list
  apt-get -qq update`;

export function packages(options: Options): Row[] {
  shell(LOCAL_REPOSITORY);
  const costs = both(options, (side) => {
    const cost = apply(
      side,
      'packages',
      ['-e', `package { ${JSON.stringify(PACKAGES)}: ensure => installed }`],
      CHANGED,
    );
    shell(
      `for name in ${PACKAGES.join(' ')}; do cat /usr/share/$name/README; done; dpkg --purge ${PACKAGES.join(' ')}`,
    );
    return cost;
  });
  return [timeRow('Installing 20 local packages', costs, { bar: 2, goal: 5 })];
}

export function facts(options: Options): Row[] {
  const commands = { ours: [...BUNRAKU, 'facts', ...stateFlags('own')], theirs: ['facter', '--json', '--show-legacy'] };
  return [
    timeRow(
      '`facts`',
      both(options, (side) => medianCost(7, () => measure(commands[side]))),
      { bar: 5 },
    ),
  ];
}
