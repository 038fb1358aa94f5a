import { parseFacts, unwrapFacts } from '@bunraku/server/facts';
import { Hash, readSource } from '@bunraku/values';
import { isFacterText, parseFacterText } from './facter-text.ts';

/** Reads facts in any form that `facter` or `puppet facts` prints: JSON, YAML or Facter's own. */
export async function readFactsFile(file: string): Promise<Hash> {
  const source = readSource(file);
  if (/^\s*\{\s*"/.test(source.text)) return parseFacts(source);
  if (isFacterText(source)) return parseFacterText(source);
  const { parseYaml } = await import('@bunraku/values/yaml');
  return unwrapFacts(parseYaml(source, { rubyObjects: true }) ?? Hash.EMPTY, file);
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
