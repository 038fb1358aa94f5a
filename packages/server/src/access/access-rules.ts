/** How a site's `auth.conf` combines with the rule that each route declares. */
import type { Caller } from '../http/caller.ts';
import { badRequest } from '../http/http-error.ts';
import type { Parameters } from '../http/parameters.ts';
import type { Guard } from '../http/route.ts';
import { ruleRefusal, type AuthConf, type Rule } from './auth-conf.ts';
import { EVERY_CLIENT } from './clients.ts';
import { matchOf, verdictOf, type Asked, type Verdict } from './verdict.ts';

/** Puppet Server's own. The file knows nothing of other paths, and would refuse them all. */
const GOVERNED = /^\/(puppet|puppet-ca|puppet-admin-api|status)\//;
const FILE_ROUTES = ['file_content', 'file_metadata', 'file_metadatas'].map((name) => `/puppet/v3/${name}/`);

export interface Decision {
  /** With `ours`, the route's own rule decides. */
  readonly outcome: 'refused' | 'admitted' | 'ours';
  readonly rule?: string | undefined;
}

/** The one spelling of a decoded path that rules are shown. */
function canonical(path: string): string {
  const segments = path.split('/').filter((segment) => segment !== '' && segment !== '.');
  if (segments.includes('..') || /[\n\r\u0085\u2028\u2029]/.test(path)) throw badRequest('The path is not valid');
  return `/${segments.join('/')}`;
}

const isCatchAll = (rule: Rule | undefined): boolean =>
  !rule || matchOf(rule, rule.methods?.[0] ?? '', '/') !== undefined;

/** Whether it may say different things of two files. */
const mayTellFilesApart = ({ lead, pattern }: Rule): boolean =>
  FILE_ROUTES.some((route) => (lead.startsWith(route) && lead !== route) || (pattern && route.startsWith(lead)));

/** A rule takes any value of a parameter that is repeated, and a route its last. Both readings must be admitted. */
const readings = (query: Parameters): Asked['valuesOf'][] => [
  (name) => query.all(name),
  (name) => query.all(name).slice(-1),
];

export class AccessRules {
  /** False where every file gets the same answer, so that listings need no look at their entries. */
  readonly tellsFilesApart: boolean;

  /** Throws if a rule would open a route to all alike further than that route may be opened. */
  constructor(
    private readonly conf: AuthConf,
    routes: readonly Guard[],
  ) {
    this.tellsFilesApart = conf.rules.some(mayTellFilesApart);
    for (const route of routes) if (this.governs(route)) this.refuseOpenings(route);
  }

  governs({ path }: Guard): boolean {
    return GOVERNED.test(path);
  }

  decide(route: Guard, path: string, query: Parameters, caller: Caller | undefined): Decision {
    const asked = { method: route.method, path: canonical(path) };
    const verdicts = readings(query).map((valuesOf) => verdictOf(this.conf.rules, { ...asked, valuesOf }, caller));
    const { rule, outcome } =
      verdicts.find((each) => each.outcome === 'refused') ??
      verdicts.find((each) => each.outcome === 'open') ??
      verdicts[0]!;
    if (outcome === 'refused') {
      const isMeant =
        route.stock === 'omits' ? !isCatchAll(rule) : !(route.stock === 'closes' && caller?.administrator);
      return { outcome: isMeant ? 'refused' : 'ours', rule: rule?.name };
    }
    const admits = outcome === 'named' || route.widest === 'anyone' || (route.widest !== undefined && caller);
    return { outcome: admits ? 'admitted' : 'ours' };
  }

  /** A file that is refused on one route is refused on all, since sites often restrict only one of them. */
  mayRead(servedPath: string, isFolder: boolean, query: Parameters, caller: Caller | undefined): boolean {
    const relative = canonical(servedPath).slice(1) + (isFolder ? '/' : '');
    return readings(query).every((valuesOf) => {
      const ask = (path: string): Verdict => verdictOf(this.conf.rules, { method: 'get', path, valuesOf }, caller);
      return FILE_ROUTES.every((route, index) => {
        const { rule, outcome } = ask(route + relative);
        // A route for metadata that is closed altogether says nothing of this file.
        return outcome !== 'refused' || (index > 0 && rule === ask(route).rule);
      });
    });
  }

  private refuseOpenings(route: Guard): void {
    const { rules, source } = this.conf;
    const widest = route.widest ?? route.access;
    if (widest === 'anyone' || route.stock === 'opens') return;
    const [prefix = ''] = route.path.split(/[:*{]/);
    const takesMore = prefix !== route.path;
    const samples = takesMore
      ? [prefix, ...rules.map(({ lead }) => lead).filter((lead) => lead.startsWith(prefix))].flatMap((lead) =>
          lead === prefix ? [`${lead}node.example.com`] : [lead, `${lead}x`],
        )
      : [prefix];
    for (const sample of samples) {
      for (const rule of rules.filter((each) => matchOf(each, route.method, sample))) {
        const isOpen = rule.allow.includes(EVERY_CLIENT) && !rule.deny.includes(EVERY_CLIENT);
        if (rule.unauthenticated || (isOpen && widest !== 'any-certificate')) {
          const whom = rule.unauthenticated ? 'callers without a certificate' : 'every certificate';
          const reason = `it opens ${route.method.toUpperCase()} ${prefix} to ${whom}`;
          throw ruleRefusal(source, rule.name, reason, 'Name the clients that need it in allow.');
        }
        if (rule.query.length === 0) break;
      }
    }
  }
}
