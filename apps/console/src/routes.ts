import type { Page } from './page.ts';
import { changeNodesPage, changesPage } from './pages/fleet/changes.ts';
import { deploysPage, environmentPage } from './pages/fleet/deploys.ts';
import { collectorsPage, exportsPage } from './pages/fleet/exports.ts';
import { factNamesPage, factValuesPage } from './pages/fleet/facts.ts';
import { nodesPage } from './pages/fleet/nodes.ts';
import { queryPage } from './pages/fleet/query.ts';
import { classesPage, resourcesPage } from './pages/fleet/resources.ts';
import { rolloutPage } from './pages/fleet/rollout.ts';
import { catalogPage } from './pages/node/catalog.ts';
import { classificationPage } from './pages/node/classification.ts';
import { factsPage } from './pages/node/facts.ts';
import { reportPage } from './pages/node/report.ts';
import { resourcePage } from './pages/node/resource.ts';
import { runsPage } from './pages/node/runs.ts';

/** By path, where `*` is a name. */
const PAGES: ReadonlyMap<string, Page> = new Map([
  ['', nodesPage],
  ['nodes', nodesPage],
  ['nodes/*', runsPage],
  ['nodes/*/facts', factsPage],
  ['nodes/*/classification', classificationPage],
  ['nodes/*/catalog', catalogPage],
  ['nodes/*/resource', resourcePage],
  ['reports/*', reportPage],
  ['changes', changesPage],
  ['changes/*', changeNodesPage],
  ['deploys', deploysPage],
  ['deploys/*', environmentPage],
  ['rollouts/*', rolloutPage],
  ['facts', factNamesPage],
  ['facts/*', factValuesPage],
  ['classes', classesPage],
  ['resources', resourcesPage],
  ['exports', exportsPage],
  ['exports/*', collectorsPage],
  ['query', queryPage],
]);

export const pageAt = (segments: readonly string[]): Page | undefined =>
  PAGES.get(segments.map((segment, index) => (index === 1 ? '*' : segment)).join('/'));
