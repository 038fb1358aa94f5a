import { parseFacts, unwrapFacts } from './envelope.ts';
import { problem, readSource, warningDiagnostic, type Diagnostic, type Hash } from '@bunraku/values';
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

/** Facter and `puppet facts` print flat facts such as `osfamily` only on request, whereas Puppet 7's agent sends them. */
export function legacyFactsWarning(facts: Hash, file: string): Diagnostic | undefined {
  if (!facts.has('facterversion') || !facts.has('os') || facts.has('osfamily')) return undefined;
  return warningDiagnostic(
    'no-legacy-facts',
    'These facts lack the legacy ones, such as osfamily, which code may read',
    {
      at: { file },
      hint: 'Save them with --show-legacy, or turn include_legacy_facts off if your agents send none.',
    },
  );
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
