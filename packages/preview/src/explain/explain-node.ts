import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import type { GivenFacts } from '@bunraku/site';
import { secretsOfExports } from '../secrets/node-secrets.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { Trial, type TrialOptions } from '../trial/trial.ts';
import { explainResource, type Explanation } from './explanation.ts';

const find = (resources: readonly CatalogResource[], reference: string): CatalogResource | undefined =>
  resources.find((resource) => referenceTo(resource) === reference);

/** Why the resource that `asked` names is on a node. */
export function explainNode(
  options: TrialOptions,
  name: string,
  facts: GivenFacts,
  asked: string,
): Promise<Explanation> {
  return Trial.run(options, async (trial) => {
    const node = await trial.site.node(name, facts);
    const explain = (secrets: SecretTexts, quiet: boolean): Promise<[Explanation, CompileResult]> =>
      trial.compile(node, secrets, (result) => [explainResource(result, asked, secrets), result], { quiet });

    const own = new SecretTexts();
    const [explanation, { catalog }] = await explain(own, false);
    const step = explanation.chain.findLast(({ exporter }) => exporter !== undefined);
    const collected = step && find(catalog.resources, step.resource);
    const foreign = collected ? await secretsOfExports(trial, step.exporter, [collected]) : [];
    if (foreign.length === 0) return own.redactReferences(explanation);
    // Again, to follow them through the code that the export runs here.
    const all = new SecretTexts(foreign);
    return all.redactReferences((await explain(all, true))[0]);
  });
}
