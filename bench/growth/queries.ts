/** Queries over a fleet that grows, asked by one compile, which checks how many rows each gives. */
import fs from 'node:fs';
import path from 'node:path';
import { fillStore, nameOf } from '../console/fleet.ts';
import { compileCost, type Shape } from './shape.ts';

/** Of the quick ones, or the two slow ones would hide how they grow. */
const REPEATS = 8;
const FACTS_OF_A_NODE = 55;

/** Each with its number of rows. */
function queriesOver(nodes: number): (readonly [string, number])[] {
  const indexes = Array.from({ length: nodes }, (_, index) => index);
  const oneIn = (step: number): number => Math.ceil(nodes / step);
  const quick = [
    ['nodes { }', nodes],
    ['inventory[certname, facts.networking.ip] { facts.os.family = "RedHat" }', oneIn(5)],
    ['inventory[facts.fqdn, count()] { group by facts.fqdn }', nodes],
    ['facts[certname, value] { name = "uptime_seconds" order by certname }', nodes],
    ['nodes[certname] { resources { type = "Class" and title = "Role0::Part39" } }', oneIn(8)],
    ['nodes[certname] { !resources { type = "Class" and title = "Role0::Part39" } }', nodes - oneIn(8)],
    ['resources[certname, parameters] { type = "File" and title = "/etc/motd" }', nodes],
    ['resources[title] { exported = true and certname in inventory[certname] { facts.site = "north" } }', oneIn(4)],
    ['reports[certname, status] { latest_report? = true }', nodes],
    [`nodes[certname] { certname in ${JSON.stringify(indexes.map(nameOf))} }`, nodes],
  ] as const;
  // A limit that is never reached makes each a query of its own, which no earlier answer serves.
  const repeats = Array.from({ length: REPEATS }, (_, turn) =>
    quick.map(([query, rows]) => [query.replace(/\}$/, `limit ${nodes + turn} }`), rows] as const),
  );
  return [
    ...repeats.flat(),
    ['facts { }', FACTS_OF_A_NODE * nodes],
    ['fact_contents[certname] { path ~> ["networking", "interfaces", ".*", "mtu"] and value = 1500 }', 6 * nodes],
  ];
}

export const QUERIES: Shape = {
  name: 'Nodes that queries go through',
  smaller: 300,
  async cost(size, runs) {
    const folder = fs.mkdtempSync('store-');
    const database = path.resolve(folder, 'store.sqlite3');
    await fillStore(database, size);
    const queries = queriesOver(size);
    const checks = queries.map(
      ([query, rows], at) => `if puppetdb_query('${query}').size == ${rows} { notify { 'q${at}': } }`,
    );
    const cost = compileCost(runs, queries.length, { 'manifests/site.pp': checks.join('\n') }, [
      '--database',
      database,
    ]);
    fs.rmSync(folder, { recursive: true });
    return cost;
  },
};
