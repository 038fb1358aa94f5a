import { problem, type DiagnosticError } from './diagnostics/diagnostic.ts';
import { Hash } from './hash.ts';
import { isArray, type Value } from './value.ts';

/** The fact that names those which the node has under Puppet, and did not read. */
export const WITHHELD_FACTS = 'withheld_facts';

export const withheldFact = (name: string): DiagnosticError =>
  problem('withheld-fact', `The fact '${name}' comes from the cloud's metadata service, which this node has not read`, {
    hint: 'Set cloud_metadata = true on the node. To do without the fact, put it in the blocklist of facter.conf.',
  });

/** Facts that fail when asked for a withheld one, since taking it for absent would give a wrong catalog. */
export class GuardedFacts extends Hash {
  private constructor(
    facts: Hash,
    readonly withheld: readonly Value[],
  ) {
    super(facts);
  }

  /** The same hash, if nothing is withheld. */
  static around(facts: Hash): Hash {
    const withheld = facts.get(WITHHELD_FACTS) ?? null;
    return isArray(withheld) ? new GuardedFacts(facts, withheld) : facts;
  }

  override get(key: Value): Value | undefined {
    const value = super.get(key);
    if (value === undefined && this.withheld.includes(key)) throw withheldFact(key as string);
    return value;
  }

  override copy(): Hash {
    return new GuardedFacts(this, this.withheld);
  }
}
