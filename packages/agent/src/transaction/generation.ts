// Resources that providers add to a run: before it, where they join the graph, or at their parent's turn.
import type { CatalogResource } from '@bunraku/catalog';
import type { Generation } from '@bunraku/catalog/graph';
import { messageOf, problem } from '@bunraku/values';
import type { Generated } from '../providers/provider.ts';
import { declare } from './declare.ts';
import type { Inventory } from './inventory.ts';
import type { RunResource } from './run-resource.ts';

const INHERITED_METAPARAMETERS = ['noop', 'schedule', 'loglevel'];
const MAX_GENERATION_DEPTH = 100;

function declareBelow(parent: RunResource, generated: Generated): CatalogResource {
  const { tags } = parent.declaration;
  const parameters = new Map(generated.parameters);
  for (const name of INHERITED_METAPARAMETERS) {
    const value = parent.parameters.get(name);
    if (value !== undefined && !parameters.has(name)) parameters.set(name, value);
  }
  return declare({ ...generated, parameters }, tags.includes(generated.type) ? tags : [generated.type, ...tags]);
}

/** All or none: half of a recursion or purge is worse than a failure. */
async function offspring(
  inventory: Inventory,
  parent: RunResource,
  method: string,
  ask: () => Promise<readonly Generated[]>,
): Promise<RunResource[]> {
  const children: RunResource[] = [];
  try {
    for (const generated of await ask()) {
      if (inventory.find(generated.type, generated.title)) continue;
      const child = await inventory.standalone(declareBelow(parent, generated));
      child.purging = generated.purging ?? false;
      child.unjournaled = generated.unjournaled ?? false;
      child.origin = parent.origin;
      children.push(child);
    }
  } catch (error) {
    inventory.generationFailed = true;
    parent.log('err', `Failed to generate additional resources using '${method}': ${messageOf(error)}`);
    return [];
  }
  return children.filter((child) => inventory.adopt(parent, child));
}

/** The declarations in the order of the run, with all that they generate before it. */
export async function generateAll(
  inventory: Inventory,
  declarations: readonly CatalogResource[],
): Promise<{ ordered: CatalogResource[]; generations: Generation[] }> {
  const ordered: CatalogResource[] = [];
  const generations: Generation[] = [];

  async function place(parent: RunResource, depth: number): Promise<void> {
    if (depth > MAX_GENERATION_DEPTH) {
      throw problem('generation-too-deep', `Resources keep generating more: ${parent.ref} is at depth ${depth}`);
    }
    const { generation } = parent.provider;
    if (!generation) return void ordered.push(parent.declaration);
    const children = await offspring(inventory, parent, 'generate', async () => {
      // What it generates is needed for the graph, so its Deferred values cannot wait.
      if (!parent.validated) await inventory.settle(parent);
      return generation.generate(parent.spec);
    });
    const shared = children.length > 0 && (generation.standsForGenerated?.(parent.spec) ?? false);
    const childFirst = children.length > 0 && (generation.depthFirst?.(parent.spec) ?? false);
    const inherits = children.length > 0 && (generation.handsDownRelationships?.(parent.spec) ?? true);
    if (!childFirst) ordered.push(parent.declaration);
    for (const child of children) {
      generations.push({ parent: parent.declaration, child: child.declaration, childFirst, shared, inherits });
      await place(child, depth + 1);
    }
    if (childFirst) ordered.push(parent.declaration);
  }

  for (const declaration of declarations) {
    const resource = inventory.resourceOf(declaration);
    if (resource?.provider.generation) await place(resource, 0);
    else ordered.push(declaration);
  }
  return { ordered, generations };
}

/** The resources that `parent` adds at its turn. */
export const expand = (inventory: Inventory, parent: RunResource): Promise<RunResource[]> =>
  offspring(inventory, parent, 'eval_generate', async () => parent.provider.expansion!.expand(parent.spec));
