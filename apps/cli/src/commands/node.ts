import { NODE_STATES, type NodeOverview, type Store } from '@bunraku/store';
import { logEntryOf, type Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { defineCommand } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { knownNode, unknownNode } from '../store/known-node.ts';
import { conditionOf, conditionText, profileOf, profileText } from '../store/node-profile.ts';
import { timeOf } from '../store/run-text.ts';
import { print, table } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';

const EVERY_NODE = { offset: 0, limit: Number.MAX_SAFE_INTEGER };

function render(nodes: readonly NodeOverview[], format: 'text' | 'json' | undefined): string {
  const rowOf = ({ name, state, environment, compiledAt, reportedAt }: NodeOverview): Record<string, string | null> => {
    return { name, state, environment, compiled: timeOf(compiledAt), reported: timeOf(reportedAt) };
  };
  if (format === 'json')
    return JSON.stringify(
      nodes.map((node) => ({ ...rowOf(node), ...conditionOf(node) })),
      undefined,
      2,
    );
  // An environment's name is the node's own word, and must not be able to steer the terminal.
  const cells = nodes.map((node) => [
    ...Object.values(rowOf(node)).map((cell) => cell?.replaceAll(/\p{Cc}/gu, '?') || '-'),
    visible(conditionText(node)),
  ]);
  return table([['NAME', 'STATE', 'ENVIRONMENT', 'LAST CATALOG', 'LAST REPORT', 'AGENT'], ...cells]);
}

/** `act` gives false for a name that is unknown, which does not stop the others. Gives the exit status. */
async function forEachNode(
  names: readonly string[],
  log: Log,
  act: (name: string) => Promise<boolean>,
): Promise<number> {
  let status = 0;
  for (const name of names) {
    if (await act(name)) continue;
    log(logEntryOf(unknownNode(name).diagnostic));
    status = 1;
  }
  return status;
}

async function deactivate(store: Store, name: string): Promise<boolean> {
  const wasKnown = await store.nodes.deactivate(name);
  if (wasKnown) print(`Deactivated ${name} and withdrew its exports`);
  return wasKnown;
}

async function purge(store: Store, name: string, settings: Settings, log: Log): Promise<boolean> {
  const { removeFactCopies } = await import('@bunraku/site/serving');
  const { factsFoldersEverUsed } = await import('../server/foreman.ts');
  const { classifierOptions } = await import('../site/classifier.ts');
  const { CertificateAuthority } = await import('@bunraku/pki/ca');
  const { authoritySettings } = await import('../server/certificate-settings.ts');
  // The certificate goes first, or the node's next run would bring it back.
  const hasAuthority = (await store.authority.crlVersion()) !== undefined;
  const wasCleaned = hasAuthority && (await new CertificateAuthority(store, authoritySettings(settings)).clean(name));
  const wasStored = await store.nodes.purge(name);
  const hadCopies = removeFactCopies(name, factsFoldersEverUsed(settings, classifierOptions(settings, log)));
  const wasKnown = wasStored || wasCleaned || hadCopies;
  if (wasKnown) print(`Purged ${name}${wasCleaned ? ' and cleaned its certificate' : ''}`);
  return wasKnown;
}

export default defineCommand({
  description: 'It works whether or not the server is running.',
  actions: {
    list: { arguments: '[TEXT]', doc: 'List the active nodes, or those whose name or environment holds TEXT.' },
    show: { arguments: 'NAME', doc: "Show a node's state, certificate, facts, catalog, exports and latest runs." },
    deactivate: { arguments: 'NAME...', doc: "Withdraw a node's exports until its next good compile." },
    purge: { arguments: 'NAME...', doc: 'Forget all about a node, and revoke and clean its certificate.' },
  },
  options: {
    all: { doc: 'List deactivated nodes too.' },
    state: { choices: NODE_STATES, doc: 'List only the nodes in this state.' },
    'render-as': { choices: ['text', 'json'], doc: 'The format of list and show; text by default.' },
  },
  settings: ['database', 'stale_after'],
  section: 'server',
  examples: [
    'bunraku node list --state failed',
    'bunraku node show web1.example.com',
    'bunraku node purge old1.example.com',
  ],
  run: ({ action, args, options: { all, state, 'render-as': format }, settings, log }) =>
    withExistingStore(settings, async (store) => {
      if (action === 'deactivate') return forEachNode(args, log, (name) => deactivate(store, name));
      if (action === 'purge') {
        const status = await forEachNode(args, log, (name) => purge(store, name, settings, log));
        await store.sweep({ nodeTtl: 0, reportTtl: 0 });
        return status;
      }
      if (action === 'show') {
        const profile = await profileOf(store, await knownNode(store, args[0]!, settings.get('stale_after')));
        print(format === 'json' ? JSON.stringify(profile, undefined, 2) : profileText(profile));
        return 0;
      }
      const { rows } = await store.fleet(settings.get('stale_after')).list({ search: args[0], state }, EVERY_NODE);
      print(render(all || state ? rows : rows.filter((node) => node.state !== 'deactivated'), format));
      return 0;
    }),
});
