import { createLoginPath, LOGIN_LINK_SECONDS } from '@bunraku/console';
import { defineCommand } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { print } from '../terminal/output.ts';

export default defineCommand({
  description: `Run it on the server. The link works once, within ${LOGIN_LINK_SECONDS / 60} minutes.`,
  options: {
    host: { value: 'NAME', doc: 'The name by which the browser reaches the server; by default its certname.' },
  },
  settings: ['serverport', 'database'],
  section: 'server',
  examples: ['bunraku console', 'bunraku console --host localhost'],
  async run({ options, settings }) {
    const path = await withExistingStore(settings, createLoginPath);
    print(`https://${options.host ?? settings.get('certname')}:${settings.get('serverport')}${path}`);
  },
});
