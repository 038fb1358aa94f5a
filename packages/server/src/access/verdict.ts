/** What the rules of `auth.conf` say of one request, as Puppet Server would decide it. */
import type { Caller } from '../http/caller.ts';
import type { Rule } from './auth-conf.ts';
import { EVERY_CLIENT, type ClientTest } from './clients.ts';

export interface Asked {
  readonly method: string;
  /** Decoded, and without empty segments. */
  readonly path: string;
  valuesOf(parameter: string): readonly string[];
}

export interface Verdict {
  /** The first that matches; without one, the request is refused. */
  readonly rule: Rule | undefined;
  /** `named` where the rule singles the caller out, and `open` where it lets in all alike. */
  readonly outcome: 'refused' | 'named' | 'open';
}

/** The match's groups, if the rule is about this method and path. */
export function matchOf(rule: Rule, method: string, path: string): readonly (string | undefined)[] | undefined {
  if (!path.startsWith(rule.lead) || rule.methods?.includes(method) === false) return undefined;
  return rule.pattern ? (rule.pattern.match(path) ?? undefined) : [];
}

export function verdictOf(rules: readonly Rule[], asked: Asked, caller: Caller | undefined): Verdict {
  for (const rule of rules) {
    const groups = matchOf(rule, asked.method, asked.path);
    if (!groups) continue;
    if (!rule.query.every(([name, values]) => asked.valuesOf(name).some((value) => values.includes(value)))) continue;
    if (rule.unauthenticated) return { rule, outcome: 'open' };
    const holds = (test: ClientTest): boolean => caller !== undefined && test(caller, groups);
    const admitting = rule.deny.some(holds) ? [] : rule.allow.filter(holds);
    if (admitting.length === 0) return { rule, outcome: 'refused' };
    return { rule, outcome: admitting.every((test) => test === EVERY_CLIENT) ? 'open' : 'named' };
  }
  return { rule: undefined, outcome: 'refused' };
}
