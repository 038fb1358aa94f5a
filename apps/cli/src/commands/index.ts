import type { Command } from '../shell/command.ts';

export async function loadCommand(name: string): Promise<Command> {
  const module = (await import(`./${name}.ts`)) as { default: Command };
  return module.default;
}
