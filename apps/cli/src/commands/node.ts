import { NODE_STATES, type NodeOverview, type Store } from '@bunraku/store';
import type { Log } from '@bunraku/values';
import { defineCommand } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { print, table } from '../terminal/output.ts';

const EVERY_NODE = { offset: 0, limit: Number.MAX_SAFE_INTEGER };

const timeOf = (time: number | null): string | null =>
  time === null ? null : new Date(time).toISOString().replace(/\.\d+/, '');

function render(nodes: readonly NodeOverview[], format: 'text' | 'json' | undefined): string {
  const rows = nodes.map(({ name, state, environment, compiledAt, reportedAt }) => {
    return { name, state, environment, compiled: timeOf(compiledAt), reported: timeOf(reportedAt) };
  });
  if (format === 'json') return JSON.stringify(rows, undefined, 2);
  // An environment's name is the node's own word, and must not be able to steer the terminal.
  const cells = rows.map((row) => Object.values(row).map((cell) => cell?.replaceAll(/\p{Cc}/gu, '?') || '-'));
  return table([['NAME', 'STATE', 'ENVIRONMENT', 'LAST CATALOG', 'LAST REPORT'], ...cells]);
}

async function deactivate(store: Store, names: readonly string[], log: Log): Promise<number> {
  let status = 0;
  for (const name of names) {
    if (await store.nodes.deactivate(name)) {
      print(`Deactivated ${name} and withdrew its exports`);
    } else {
      log({ level: 'err', message: `There is no node '${name}' in the store` });
      status = 1;
    }
  }
  return status;
}

export default defineCommand({
  description: 'It works whether or not the server is running.',
  actions: {
    list: { arguments: '[TEXT]', doc: 'List the active nodes, or those whose name or environment holds TEXT.' },
    deactivate: { arguments: 'NAME...', doc: "Withdraw a node's exports until its next good compile." },
  },
  options: {
    all: { doc: 'List deactivated nodes too.' },
    state: { choices: NODE_STATES, doc: 'List only the nodes in this state.' },
    'render-as': { choices: ['text', 'json'], doc: 'The format of the list; text by default.' },
  },
  settings: ['database', 'stale_after'],
  section: 'server',
  examples: ['bunraku node list --state failed', 'bunraku node deactivate web1.example.com'],
  run: ({ action, args, options: { all, state, 'render-as': format }, settings, log }) =>
    withExistingStore(settings, async (store) => {
      if (action === 'deactivate') return deactivate(store, args, log);
      const { rows } = await store.fleet(settings.get('stale_after')).list({ search: args[0], state }, EVERY_NODE);
      print(render(all || state ? rows : rows.filter((node) => node.state !== 'deactivated'), format));
      return 0;
    }),
});
