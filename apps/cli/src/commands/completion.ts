import { COMMANDS } from '../shell/command-table.ts';
import { defineCommand } from '../shell/command.ts';
import { COMPLETION_SCRIPTS } from '../shell/completion.ts';
import { print } from '../terminal/output.ts';
import { loadCommand } from './index.ts';

export default defineCommand({
  actions: {
    bash: { doc: 'For Bash.' },
    zsh: { doc: 'For Zsh; load it after compinit.' },
    fish: { doc: 'For fish.' },
  },
  section: 'user',
  examples: [
    'bunraku completion bash > ~/.local/share/bash-completion/completions/bunraku',
    'bunraku completion fish > ~/.config/fish/completions/bunraku.fish',
  ],
  async run({ action }) {
    const commands = await Promise.all(
      [...COMMANDS.keys()].map(async (name) => [name, await loadCommand(name)] as const),
    );
    print(COMPLETION_SCRIPTS[action](new Map(commands)));
  },
});
