import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { CompileResult } from '@bunraku/compiler';
import type { GivenFacts, SiteOptions } from '@bunraku/site';
import { DiagnosticError } from '@bunraku/values';
import { allTextsOf } from '../secrets/parts.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { Trial } from '../trial/trial.ts';
import { explainResource, type Explanation } from './explanation.ts';

const find = (resources: readonly CatalogResource[], reference: string): CatalogResource | undefined =>
  resources.find((resource) => referenceTo(resource) === reference);

/** Only the exporter's compile knows where an export's values came from. If it cannot say, all count as secret. */
async function secretsOfExport(trial: Trial, exporter: string, collected: CatalogResource): Promise<string[]> {
  const secrets = new SecretTexts();
  const exported = ({ exports }: CompileResult): CatalogResource | undefined => find(exports, referenceTo(collected));
  let current: CatalogResource | undefined;
  try {
    if ((await trial.site.storedFacts(exporter)) !== undefined) {
      current = await trial.compile(await trial.site.node(exporter), secrets, exported, { quiet: true });
    }
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
  }
  return [...collected.parameters].flatMap(([name, stored]) =>
    !current || secrets.showIn(current.parameters.get(name)) ? allTextsOf(stored) : [],
  );
}

/** Why the resource that `asked` names is on a node. */
export function explainNode(
  options: SiteOptions,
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
    const foreign = collected ? await secretsOfExport(trial, step.exporter!, collected) : [];
    if (foreign.length === 0) return own.redactReferences(explanation);
    // Again, to follow them through the code that the export runs here.
    const all = new SecretTexts(foreign);
    return all.redactReferences((await explain(all, true))[0]);
  });
}
