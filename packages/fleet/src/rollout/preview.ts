import { diffFleet, type DiffRequest, type FleetDiff } from '@bunraku/preview/diff';
import { assignedEnvironment, type CodeVersion, type Site } from '@bunraku/site';
import { Slots } from '@bunraku/site/pool';
import type { Store } from '@bunraku/store';
import { DiagnosticError } from '@bunraku/values';
import { changesWithoutUndo, kindsByNode, targetsByNode } from './kinds.ts';
import { changedPlugins } from './plugins.ts';
import type { Candidates } from './stages.ts';

const CLASSIFIED_AT_ONCE = 8;

export interface RolloutPreview extends Candidates {
  /** Without the failures of the old version, which the new one may be there to mend. */
  readonly diff: FleetDiff;
  readonly mended: readonly string[];
  /** The modules whose plugins change. */
  readonly plugins: readonly string[];
  /** The nodes that fail to compile or gain a cycle. */
  readonly broken: readonly string[];
  /** Resources, each with the reason. */
  readonly withoutUndo: ReadonlyMap<string, string>;
}

export interface PreviewRequest extends Pick<DiffRequest, 'memoryMiB' | 'cacheDirectory' | 'onProgress'> {
  readonly from: CodeVersion;
  readonly to: CodeVersion;
}

/** Those that the classifier puts there, and those that were there last and that it puts nowhere. */
async function nodesIn(site: Site, environment: string): Promise<string[]> {
  const slots = new Slots(CLASSIFIED_AT_ONCE);
  const placeOf = async (name: string): Promise<string | undefined> => {
    // The comparison meets the same error, if the node is of this environment.
    const node = await site
      .node(name)
      .catch((error: unknown) => (error instanceof DiagnosticError ? undefined : Promise.reject(error)));
    return assignedEnvironment(node?.classification) ?? (await site.store!.nodes.facts(name))?.environment;
  };
  const names = await site.nodesWithFacts();
  const places = await Promise.all(names.map((name) => slots.run(() => placeOf(name))));
  return names.filter((_, at) => places[at] === environment);
}

/** Compares the catalogs of all the environment's nodes, and changes nothing. */
export async function previewRollout(site: Site, store: Store, request: PreviewRequest): Promise<RolloutPreview> {
  const { environment } = request.to;
  const sideOf = (version: CodeVersion): DiffRequest['to'] => ({ kind: 'code', label: version.deployed!.id, version });
  const [from, to] = [sideOf(request.from), sideOf(request.to)];
  let collectors = new Set<string>();
  const whole = await diffFleet(site, {
    ...request,
    from,
    to,
    nodes: await nodesIn(site, environment),
    facts: undefined,
    onCollectors: (nodes) => (collectors = new Set(nodes)),
  });

  const failures = whole.failures.filter(({ side }) => side !== from.label);
  const failed = new Set(failures.flatMap(({ nodes }) => nodes));
  const mended = whole.failed.filter((node) => !failed.has(node));
  const cyclic = whole.groups.filter(({ changes }) => changes.some(({ subject }) => subject === 'cycle'));
  const plugins = changedPlugins(request.from, request.to, site.options.compiler);
  const withNewPlugins = plugins.length > 0 ? [...whole.changed, ...whole.unchanged, ...mended] : [];
  const kinds = kindsByNode(whole.groups, mended, withNewPlugins);
  return {
    diff: { ...whole, failures, failed: [...failed].sort(), changed: [...whole.changed, ...mended].sort() },
    mended,
    plugins,
    broken: [...new Set([...failed, ...cyclic.flatMap(({ nodes }) => nodes)])],
    withoutUndo: changesWithoutUndo(whole.groups),
    kinds,
    collectors,
    targets: targetsByNode(whole.groups),
    unchanged: whole.unchanged.filter((node) => !kinds.has(node)),
    listeners: new Set(await store.steering.listeners(environment)),
  };
}
