import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { DiagnosticError, messageOf, type Source } from '@bunraku/values';
import { classifierFailure, readReply, timedOut } from './reply.ts';

const SHOWN_ERROR_CHARACTERS = 1000;

function endGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It ended by itself in the meantime.
  }
}

/** Puppet's `external_nodes` contract: the node's name is the last argument, and any exit status but 0 is a failure. */
export async function askProgram(
  [program = '', ...args]: readonly string[],
  node: string,
  origin: string,
  timeoutSeconds: number,
): Promise<Source> {
  if (node.startsWith('-')) throw classifierFailure(origin, 'was not run, because it would take the name for a flag');
  const signal = timeoutSeconds > 0 ? AbortSignal.timeout(timeoutSeconds * 1000) : undefined;
  // In a group of its own, so that a time-out also ends what it started.
  const child = spawn(program, [...args, node], { stdio: ['ignore', 'pipe', 'pipe'], detached: true });
  let complaints = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaints = (complaints + text).slice(-SHOWN_ERROR_CHARACTERS);
  });

  let reply: Source;
  try {
    [reply] = await Promise.all([readReply(child.stdout, origin), once(child, 'close', { signal })]);
  } catch (error) {
    endGroup(child.pid);
    if (error instanceof DiagnosticError) throw error;
    if (signal?.aborted) throw timedOut(origin, timeoutSeconds);
    throw classifierFailure(origin, `could not be run: ${messageOf(error)}`);
  }
  if (child.exitCode === 0) return reply;
  const ending = child.signalCode ? `was ended by ${child.signalCode}` : `failed with exit status ${child.exitCode}`;
  throw classifierFailure(origin, [ending, complaints.trim()].filter(Boolean).join(': '));
}
