import { recipeOf } from '@bunraku/fleet/deploy';
import type { Store } from '@bunraku/store';
import { problem } from '@bunraku/values';
import { timeOf } from '../store/run-text.ts';
import { table } from '../terminal/output.ts';

const MAX_ACTS = 200;

type Format = 'text' | 'json' | undefined;

const tableOf = (rows: readonly (readonly (string | null | undefined)[])[]): string =>
  table(rows.map((row) => row.map((cell) => cell?.replaceAll(/\p{Cc}/gu, '?') || '-')));

export async function listVersions(store: Store, names: readonly string[], format: Format): Promise<string> {
  const all = await store.deploys.all();
  const unknown = names.find((name) => !all.some(({ environment }) => environment === name));
  if (unknown !== undefined) throw problem('not-deployed', `The environment '${unknown}' has never been deployed`);
  const rows = [];
  for (const { environment, live, holder } of all) {
    if (names.length > 0 && !names.includes(environment)) continue;
    for (const version of await store.deploys.versions(environment)) {
      const { url: source, branch, commit, modules } = recipeOf(version);
      const { id, builtAt, builtBy: by } = version;
      const origins = Object.fromEntries(modules.map(({ name, origin }) => [name, origin]));
      const state = { live: id === live, heldBy: holder };
      rows.push({
        environment,
        version: id,
        ...state,
        source,
        branch,
        commit,
        built: timeOf(builtAt),
        by,
        modules: origins,
      });
    }
  }
  if (format === 'json') return JSON.stringify(rows, undefined, 2);
  const cells = rows.map(({ environment, version, live, heldBy, branch, built, by }) => {
    return [environment, version, live ? `live${heldBy ? `, held by ${heldBy}` : ''}` : '', branch, built, by];
  });
  return tableOf([['ENVIRONMENT', 'VERSION', 'STATE', 'BRANCH', 'BUILT', 'BY'], ...cells]);
}

export async function listActs(store: Store, names: readonly string[], format: Format): Promise<string> {
  const acts = (await store.acts.latest(MAX_ACTS, names)).map((act) => ({ ...act, at: timeOf(act.at) }));
  if (format === 'json') return JSON.stringify(acts, undefined, 2);
  const cells = acts.map(({ at, actor, kind, environment, detail }) => [at, actor, kind, environment, detail]);
  return tableOf([['WHEN', 'WHO', 'ACT', 'ENVIRONMENT', 'DETAIL'], ...cells]);
}
