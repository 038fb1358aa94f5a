import type { Act, Store } from '@bunraku/store';
import { fieldsOf, itemsOf, textOf } from '@bunraku/store/light';
import { redactMessage } from '../../data/secrets.ts';
import { paged, searched, type Page } from '../../page.ts';
import { age, formatCount } from '../../view/format.ts';
import { folded, html, type Content, type Html } from '../../view/html.ts';
import { link } from '../../view/links.ts';
import { details, heading, label, pager, searchBox, searchLink, table, tally } from '../../view/parts.ts';
import { rolloutBadge, shownRollout, type ShownRollout } from './rollout.ts';

const RECENT = 20;

const environmentLink = (name: string | null): Content =>
  name && html`<a href="${link(['deploys', name])}">${name}</a>`;

const recentActs = async (store: Store, environments: string[]): Promise<(Act & { at: number })[]> =>
  (await store.acts.latest(RECENT, environments)).map((act) => ({ ...act, detail: redactMessage(act.detail) }));

const rolloutTable = (rollouts: readonly ShownRollout[], now: number): Html =>
  html`<h2>Rollouts</h2>
    ${table(rollouts, 'No rollout has been started.', [
      {
        heading: 'Rollout',
        cell: ({ id, environment, reason }) => [
          html`<a href="${link(['rollouts', String(id)])}">Rollout ${id} of ${environment}</a>`,
          reason && html`<div class="place">${folded(reason)}</div>`,
        ],
      },
      { heading: 'State', style: 'tight', cell: ({ state }) => rolloutBadge(state) },
      {
        heading: 'Stage',
        style: 'tight optional',
        cell: ({ stage, stages }) => `${stage} of ${Math.max(stage, stages)}`,
      },
      { heading: 'By', style: 'optional', cell: ({ actor }) => actor },
      { heading: 'Started', style: 'tight', cell: ({ startedAt }) => age(startedAt, now) },
    ])}`;

const actTable = (acts: readonly (Act & { at: number })[], now: number): Html =>
  html`<h2>Who did what</h2>
    ${table(acts, 'Nothing is on record.', [
      { heading: 'When', style: 'tight index', cell: ({ at }) => age(at, now) },
      { heading: 'Who', style: 'stacked', cell: ({ actor }) => actor },
      {
        heading: 'What',
        style: 'stacked',
        cell: ({ kind, environment, detail }) => html`<b>${kind}</b> ${environmentLink(environment)} ${folded(detail)}`,
      },
    ])}`;

export const deploysPage: Page = async (visit) => {
  const { store } = visit;
  const environments = await searched(visit, await store.deploys.all(), ({ environment }) => environment);
  const rollouts = (await store.rollouts.list(undefined, { offset: 0, limit: RECENT })).rows.map(shownRollout);
  const acts = await recentActs(store, []);
  return {
    title: 'Deploys',
    data: { ...environments, rollouts, acts },
    body: () =>
      html`${heading('Deploys', searchBox(visit, 'Environment'))}
      ${table(
        environments.rows,
        visit.query.q ? 'No environment matches.' : "Nothing has been deployed with 'bunraku deploy'.",
        [
          { heading: 'Environment', cell: (row) => environmentLink(row.environment) },
          { heading: 'Live version', cell: ({ live }) => (live ? folded(live) : tally(null)) },
          { heading: 'Held by', cell: ({ holder }) => holder ?? tally(null) },
        ],
      )}
      ${pager(visit, environments)} ${rolloutTable(rollouts, store.now())} ${actTable(acts, store.now())}`,
  };
};

export const environmentPage: Page = async (visit) => {
  const { store } = visit;
  const deployment = (await store.deploys.all()).find(({ environment }) => environment === visit.segments[1]);
  if (!deployment) return undefined;
  const { environment, live, holder } = deployment;
  const usage = new Map((await store.deploys.usage(environment)).map(({ id, nodes }) => [id, nodes]));
  const versions = (await store.deploys.versions(environment)).map(({ id, builtAt, builtBy, recipe }) => {
    const { commit, modules } = fieldsOf(JSON.parse(recipe));
    return {
      id,
      builtAt,
      builtBy,
      commit: textOf(commit),
      modules: itemsOf(modules).length,
      nodes: usage.get(id) ?? 0,
    };
  });
  const rollouts = await paged(visit, async (window) => {
    const { rows, total } = await store.rollouts.list(environment, window);
    return { rows: rows.map(shownRollout), total };
  });
  const acts = await recentActs(store, [environment]);
  const nodesLink = ({ id, nodes }: (typeof versions)[number]): Html =>
    nodes > 0 ? searchLink(`catalogs { code_id = ${JSON.stringify(id)} }`, formatCount(nodes)) : tally(0);
  return {
    title: `Versions of ${environment}`,
    data: { ...deployment, versions, ...rollouts, acts },
    body: () =>
      html`<h1>Versions of ${environment}</h1>
        ${details([
          ['Live', live ? folded(live) : 'none'],
          ['Held by', holder],
        ])}
        ${table(versions, 'No version is kept.', [
          { heading: 'Version', cell: ({ id }) => [folded(id), ' ', id === live && label('unchanged', 'Live')] },
          { heading: 'Made by', cell: ({ builtBy, builtAt }) => html`${builtBy}, ${age(builtAt, store.now())}` },
          { heading: 'Modules', style: 'number optional', cell: ({ modules }) => tally(modules) },
          { heading: 'Nodes', style: 'number', cell: nodesLink },
        ])}
        ${rolloutTable(rollouts.rows, store.now())} ${pager(visit, rollouts)} ${actTable(acts, store.now())}`,
  };
};
