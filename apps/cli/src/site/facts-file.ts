import { parseFacts, unwrapFacts } from '@bunraku/server/facts';
import { problem, readSource, type Hash } from '@bunraku/values';
import { isFacterText, parseFacterText } from './facter-text.ts';

/** Reads facts in any form that `facter` or `puppet facts` prints: JSON, YAML or Facter's own. */
export async function readFactsFile(file: string): Promise<Hash> {
  const source = readSource(file);
  // Read as no facts, what a failed export leaves would quietly give another node's catalog.
  if (source.text.trim() === '') {
    throw problem('bad-facts', 'The file of facts is empty', { at: { file }, hint: 'For no facts at all, write {}.' });
  }
  if (/^\s*(?:\{\s*"|\/[/*])/.test(source.text)) return parseFacts(source);
  if (isFacterText(source)) return parseFacterText(source);
  const { parseYaml } = await import('@bunraku/values/yaml');
  return unwrapFacts(parseYaml(source, { rubyObjects: true }), file);
}

/** Adds what an agent would. Modules rely on `clientversion`, which Facter alone does not report. */
export function withClientFacts(facts: Hash, node: string, puppetVersion: string): Hash {
  const complete = facts.copy().set('clientcert', node);
  if (facts.has('facterversion') && !facts.has('clientversion')) {
    const version = facts.get('puppetversion') ?? puppetVersion;
    complete.set('puppetversion', version).set('clientversion', version).set('clientnoop', false);
  }
  return complete;
}
