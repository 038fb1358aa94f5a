import type { NodeOverview, RunSummary, Store } from '@bunraku/store';
import { fieldsOf, itemsOf, textOf, type Fields } from '@bunraku/store/light';
import { counted, table } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';
import { outcomeOf, timeOf } from './run-text.ts';

const RECENT_RUNS = { offset: 0, limit: 5 };
const NO_ROWS = { offset: 0, limit: 0 };

type Condition = Pick<NodeOverview, 'disabled' | 'held' | 'rolledBack'>;

export function conditionOf({
  codeId,
  disabled,
  held,
  rolledBack,
}: NodeOverview): Condition & { version: string | null } {
  return { version: codeId, disabled, held, rolledBack };
}

export function conditionText({ disabled, held, rolledBack }: Condition): string {
  const marks = [held > 0 && 'held', rolledBack && (rolledBack === 'partly' ? 'partly rolled back' : 'rolled back')];
  return [...marks, disabled !== null && `disabled: ${disabled}`].filter(Boolean).join(', ');
}

/** What `node show` tells. Times are as in ISO 8601. */
export interface NodeProfile extends Condition {
  /** Of the code that its catalog is from, if `deploy` made that. */
  readonly version: string | null;
  readonly name: string;
  readonly state: string;
  readonly environment: string | null;
  readonly seen: string | null;
  readonly certificate: 'signed' | 'revoked' | 'none';
  readonly facts: { readonly received: string | null; readonly values: Fields } | null;
  readonly catalog: {
    readonly compiled: string | null;
    readonly environment: string | undefined;
    readonly version: string | undefined;
    readonly resources: number;
    readonly classes: readonly unknown[];
  } | null;
  readonly exports: number;
  readonly collected: number;
  /** Newest first. */
  readonly runs: readonly RunSummary[];
}

export async function profileOf(store: Store, node: NodeOverview): Promise<NodeProfile> {
  const { name, state, environment } = node;
  const [facts, json, [certificate]] = await Promise.all([
    store.nodes.facts(name),
    store.nodes.catalog(name),
    store.certificates.ofName(name),
  ]);
  const catalog = json === undefined ? undefined : fieldsOf(JSON.parse(json));
  return {
    name,
    state,
    environment,
    ...conditionOf(node),
    seen: timeOf(node.seenAt),
    certificate: certificate ? (certificate.revokedAt === undefined ? 'signed' : 'revoked') : 'none',
    facts: facts
      ? { received: timeOf(facts.receivedAt), values: fieldsOf(fieldsOf(JSON.parse(facts.document)).values) }
      : null,
    catalog: catalog
      ? {
          compiled: timeOf(node.compiledAt),
          environment: textOf(catalog.environment),
          version: textOf(catalog.version),
          resources: itemsOf(catalog.resources).length,
          classes: itemsOf(catalog.classes),
        }
      : null,
    exports: (await store.exports.list({ exporter: name }, NO_ROWS)).total,
    collected: (await store.exports.list({ collector: name }, NO_ROWS)).total,
    runs: (await store.reports.ofNode(name, RECENT_RUNS)).rows,
  };
}

function machineOf({ os, networking }: Fields): string {
  const { name, release } = fieldsOf(os);
  const system = [name, fieldsOf(release).full].map(textOf).filter(Boolean).join(' ');
  return [system, textOf(fieldsOf(networking).ip)].filter(Boolean).join(', ');
}

export function profileText({ facts, catalog, runs, ...node }: NodeProfile): string {
  const rows: [string, string | null | undefined][] = [
    ['Name', node.name],
    ['State', node.state],
    ['Environment', node.environment],
    ['Code version', node.version],
    ['Agent', conditionText(node)],
    ['Last heard', node.seen],
    ['Certificate', node.certificate],
    ['Machine', facts && machineOf(facts.values)],
    ['Facts', facts && `${facts.received}  ${counted(Object.keys(facts.values).length, 'fact')}`],
    [
      'Catalog',
      catalog && `${catalog.compiled}  ${counted(catalog.resources, 'resource')}, version ${catalog.version ?? '-'}`,
    ],
    ['Classes', catalog?.classes.join(', ')],
    ['Exports', `${node.exports} exported, ${node.collected} collected`],
    ...runs.map((run, index): [string, string] => [
      index === 0 ? 'Runs' : '',
      `${timeOf(run.receivedAt)}  ${outcomeOf(run)}`,
    ]),
  ];
  const advice =
    node.state === 'failed' || node.state === 'cached' ? `\n\n'bunraku report ${visible(node.name)}' says why.` : '';
  return table(rows.map(([label, value]) => [label, visible(value || '-')])) + advice;
}
