import { runNodes, type NodeResult } from '@bunraku/fleet/orders';
import { QUERY_SECONDS, type Store } from '@bunraku/store';
import { fieldsOf, itemsOf, textOf } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import { LIMIT_OPTIONS, limitsOf } from '../fleet/limits.ts';
import { defineCommand, usageError } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { actor } from '../store/actor.ts';
import { counted, print } from '../terminal/output.ts';
import { clearProgress, progressOf } from '../terminal/progress.ts';
import { visible } from '../terminal/visible.ts';

const VERDICTS = ['changed', 'would change', 'unchanged', 'failed', 'disabled', 'did not answer'] as const;
const GOOD: readonly Verdict[] = ['changed', 'would change', 'unchanged'];
type Verdict = (typeof VERDICTS)[number];

async function nodesMatching(store: Store, query: string): Promise<string[]> {
  const rows = itemsOf(
    JSON.parse(await store.queries.json({ query }, { seconds: QUERY_SECONDS.usual, patient: true })),
  );
  const names = rows.map((row) => textOf(fieldsOf(row).certname));
  if (names.length === 0) throw problem('no-nodes', 'The query matches no node');
  if (names.every((name) => name !== undefined)) return names;
  throw usageError(
    "The query's rows must have a certname",
    "For example: nodes[certname] { catalog_environment = 'production' }",
  );
}

function describe({ outcome }: NodeResult): { verdict: Verdict; note?: string; errors?: readonly string[] } {
  switch (outcome.kind) {
    case 'ran': {
      const { status, lacksCatalog, changed, pending, failed, seconds, errors } = outcome;
      const counts = Object.entries({ failed, changed, pending }).filter(([, total]) => total > 0);
      const note = [...counts.map(([name, total]) => `${total} ${name}`), `${seconds.toFixed(1)} s`].join(', ');
      return {
        verdict: lacksCatalog ? 'failed' : status === 'unchanged' && pending > 0 ? 'would change' : status,
        note,
        errors,
      };
    }
    case 'disabled':
      return { verdict: 'disabled', note: outcome.reason };
    case 'error':
      return { verdict: 'failed', note: outcome.reason };
    default:
      return { verdict: 'did not answer', ...(outcome.kind === 'lost' && { note: 'it fell silent during the run' }) };
  }
}

export default defineCommand({
  description: [
    "It needs bunraku's agent as a service on each node. Exits 1 if any node fails, is disabled or does not answer.",
    'Interrupting it lets the runs that have begun go on, and starts no more.',
  ].join(' '),
  arguments: '[NODE...]',
  options: {
    query: { value: 'PQL', doc: 'Run the nodes whose certname this query gives.' },
    noop: { doc: 'Have them only say what they would change.' },
    ...LIMIT_OPTIONS,
  },
  settings: ['database'],
  section: 'server',
  examples: [
    'bunraku run web1.example.com web2.example.com',
    `bunraku run --noop --query 'inventory[certname] { facts.os.name = "Debian" }'`,
  ],
  run({ args, options, settings, log }) {
    const { query, noop } = options;
    if ((query === undefined) === (args.length === 0)) throw usageError('Name the nodes to run, or give --query');
    const limits = limitsOf(options);
    return withExistingStore(settings, async (store) => {
      const nodes = [...new Set(query === undefined ? args : await nodesMatching(store, query))];
      const interruption = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interruption.abort());
      const progress = progressOf(log);
      const verdicts: Verdict[] = [];
      progress('nodes', 0, nodes.length);
      for await (const result of runNodes(store, {
        nodes,
        noop,
        ...limits,
        actor: actor(),
        signal: interruption.signal,
      })) {
        const { verdict, note, errors = [] } = describe(result);
        clearProgress();
        const lines = [`${result.node}: ${verdict}${note ? ` (${note})` : ''}`, ...errors.map((error) => `  ${error}`)];
        print(lines.map(visible).join('\n'));
        progress('nodes', verdicts.push(verdict), nodes.length);
      }
      clearProgress();
      const totals = VERDICTS.map((verdict) => [verdicts.filter((each) => each === verdict).length, verdict] as const);
      const shown = [...totals, [nodes.length - verdicts.length, 'not waited for'] as const].filter(
        ([total]) => total > 0,
      );
      print(`${counted(nodes.length, 'node')}: ${shown.map((total) => total.join(' ')).join(', ')}`);
      return verdicts.filter((verdict) => GOOD.includes(verdict)).length === nodes.length ? 0 : 1;
    });
  },
});
