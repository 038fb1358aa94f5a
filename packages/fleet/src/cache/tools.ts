import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, problem } from '@bunraku/values';

/**
 * Work on all the files of a tree is left to the system's own tools, which are twice as fast as Node at it and use
 * another core. Gives what the tool printed. `goal` completes "Could not …".
 */
export async function runTool(goal: string, [tool, ...args]: readonly string[], cwd?: string): Promise<string> {
  try {
    // No locale, in which matching a path is slow.
    return (await promisify(execFile)(tool!, args, { cwd, env: { PATH: process.env.PATH }, maxBuffer: Infinity }))
      .stdout;
  } catch (error) {
    const reason = (error as { stderr?: string }).stderr?.split('\n')[0] || messageOf(error);
    throw problem('tool-failed', `Could not ${goal}: ${reason}`);
  }
}
