import { problem } from '@bunraku/values';
import { findUser, groupId } from '../../system/accounts.ts';
import { KilledCommand, runCommand, which } from '../../system/command.ts';
import { inspectPath } from '../../system/pinned-path.ts';
import { programOf, type Command, type ExecSpec } from './spec.ts';

const COMMAND_NOT_FOUND = 127;

export interface Outcome {
  /** Or the signal that ended the command. */
  readonly status: number | NodeJS.Signals;
  readonly output: string;
}

function argvOf({ provider, path, secret }: ExecSpec, command: Command): string[] {
  if (provider === 'shell') return ['/bin/sh', '-c', command].flat();
  const name = programOf(command);
  const program = which(name, path ?? []);
  if (program) return typeof command === 'string' ? ['/bin/sh', '-c', command] : [program, ...command.slice(1)];
  const shown = secret ? '[redacted]' : name;
  const exists = name.startsWith('/') && inspectPath(name, true);
  throw problem('missing-command', exists ? `'${shown}' is not executable` : `Could not find command '${shown}'`);
}

/** The words that make a command run as the resource's user and group, or what is wrong with those. */
function privilegePrefix({ user, group }: ExecSpec): string[] | string {
  const account = user === undefined ? undefined : findUser(user);
  if (user !== undefined && !account) return `Invalid user: ${user}`;
  const gid = group === undefined ? account?.gid : groupId(group);
  if (gid === undefined) return group === undefined ? [] : `Invalid group: ${group}`;
  const sameUser = !account || account.uid === process.geteuid!();
  if (sameUser && gid === process.getegid!()) return [];
  if (process.geteuid!() !== 0) throw problem('not-root', 'Only root can execute commands as other users');
  // Node can set a user, but not that user's supplementary groups.
  return [
    'setpriv',
    `--regid=${gid}`,
    ...(account ? [`--reuid=${account.uid}`, '--init-groups'] : ['--keep-groups']),
    '--',
  ];
}

function environmentOf({ warn, path, environment }: ExecSpec): Record<string, string | undefined> {
  const variables = new Map<string, string>(path ? [['PATH', path.join(':')]] : []);
  for (const setting of environment) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(setting) ?? [];
    if (name === undefined) {
      warn('Cannot understand an environment setting; a name has only letters, digits and _');
      continue;
    }
    if (variables.has(name) && name !== 'PATH') warn(`Overriding environment setting '${name}'`);
    variables.set(name, value);
  }
  return { HOME: undefined, USER: undefined, LOGNAME: undefined, ...Object.fromEntries(variables) };
}

/** Runs one of a resource's commands in the surroundings that the resource describes. */
export async function launch(spec: ExecSpec, command: Command): Promise<Outcome> {
  const { resource, cwd, umask, secret } = spec;
  const argv = argvOf(spec, command);
  if (cwd !== undefined && !inspectPath(cwd, true)?.isDirectory()) {
    throw problem('missing-directory', `Working directory ${cwd} does not exist`);
  }
  const prefix = privilegePrefix(spec);
  // As in Puppet this is a status, so that a guard can be previewed before its user exists.
  if (typeof prefix === 'string') return { status: 1, output: prefix };
  resource.log('debug', `Executing '${secret ? '[redacted]' : [command].flat().join(' ')}'`);
  const { status, stdout } = await runCommand([...prefix, ...argv], {
    env: environmentOf(spec),
    keepLocale: true,
    combine: true,
    timeoutSeconds: spec.timeout,
    cwd,
    umask,
  }).catch((error: unknown) => {
    if (!(error instanceof KilledCommand)) throw error;
    return { status: error.signal, stdout: error.output };
  });
  if (status === COMMAND_NOT_FOUND) {
    throw problem(
      'missing-command',
      (secret ? '' : stdout.trim()) || 'The command returned 127: something was not found',
    );
  }
  return { status, output: stdout };
}
