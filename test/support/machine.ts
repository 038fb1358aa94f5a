import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { CLI, ISOLATE, stateFlags } from './cli.ts';
import { scratch, writeFiles, type Files } from './scratch.ts';

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/**
 * A throw-away copy of this system that lasts for one test: no network, and no change outlives it.
 * `@ROOT@` in files and commands stands for its folder, whose `bin` comes first on the PATH.
 */
export function isolatedMachine(files: Files = {}, variables: NodeJS.ProcessEnv = {}) {
  const root = scratch();
  const filled = (text: string) => text.replaceAll('@ROOT@', root);
  const fill = (content: string | Buffer) => (typeof content === 'string' ? filled(content) : content);
  writeFiles(root, Object.fromEntries(Object.entries(files).map(([name, content]) => [name, fill(content)])));

  const loop = 'while read _; do sh -e step >output 2>&1 </dev/null; echo $?; done';
  const env = { ...process.env, ...variables, PATH: `${root}/bin:${process.env.PATH}` };
  const shell = spawn(ISOLATE, ['sh', '-c', loop], { cwd: root, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const statuses = readline.createInterface({ input: shell.stdout })[Symbol.asyncIterator]();
  const ended = once(shell, 'exit');
  onTestFinished(async () => {
    shell.kill('SIGKILL');
    await ended;
  });

  async function attempt(command: string) {
    fs.writeFileSync(path.join(root, 'step'), filled(command));
    shell.stdin.write('\n');
    const status = Number((await statuses.next()).value);
    return { status, output: fs.readFileSync(path.join(root, 'output'), 'utf8').replaceAll(root, '@ROOT@') };
  }

  const bunraku = (...args: string[]) => attempt([...CLI, ...args, ...stateFlags(root)].map(quoted).join(' '));

  return {
    bunraku,
    /** The output of a command that must succeed. */
    async sh(command: string) {
      const { status, output } = await attempt(command);
      expect(status, `${command}\n${output}`).toBe(0);
      return output;
    },
    /** Applies a manifest, checks the detailed exit status and returns the log. */
    async apply(manifest: string, expectedStatus: number, ...flags: string[]) {
      fs.writeFileSync(path.join(root, 'site.pp'), filled(manifest));
      const { status, output } = await bunraku(
        'apply',
        'site.pp',
        '--detailed-exitcodes',
        '--modulepath=@ROOT@/modules',
        ...flags,
      );
      expect(status, output).toBe(expectedStatus);
      return output;
    },
  };
}
