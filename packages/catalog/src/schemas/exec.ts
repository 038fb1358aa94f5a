import { isArray, type Value } from '@bunraku/values';
import { defineSchema, isAccountName, isText, parameter, property, textsOf } from './define.ts';

/** The programs named by absolute path at the start of a command's lines. */
function programsIn(command: Value | undefined, pattern: RegExp): string[] {
  const text = isArray(command) ? command[0] : command;
  return isText(text) ? Array.from(text.matchAll(pattern), (match) => match[1] ?? match[2] ?? '') : [];
}

export const exec = defineSchema('exec', {
  doc: 'Runs a command. It runs on every apply unless `creates`, `onlyif`, `unless` or `refreshonly` holds it back.',
  namevars: ['command'],
  isomorphic: false,
  attributes: {
    command: parameter('A command line, or an array of a program and its arguments.'),
    returns: property('The exit statuses that mean success; 0 by default.'),
    path: parameter('Where programs are looked for. Without it they need absolute paths.'),
    user: parameter('The user to run as.'),
    group: parameter('The group to run as.'),
    cwd: parameter('The working directory.'),
    logoutput: parameter('When output is logged: `true`, `false` or `on_failure` (the default).'),
    refresh: parameter('The command to run on a refresh, in place of `command`.'),
    environment: parameter('More environment variables, each as `NAME=value`.'),
    umask: parameter('The umask, in octal.'),
    timeout: parameter('Seconds until the process group is ended; 300 by default, 0 for never.'),
    tries: parameter('How many times to try.'),
    try_sleep: parameter('Seconds between tries.'),
    refreshonly: parameter('Whether to run only when refreshed.'),
    creates: parameter('Do not run if this file, or one of these, exists.'),
    unless: parameter('Run only if each of these commands fails.'),
    onlyif: parameter('Run only if each of these commands succeeds.'),
    provider: parameter('`posix` or `shell`.'),
  },
  autorequire: (resource, catalog) => {
    const { parameters, title } = resource;
    const checks = ['onlyif', 'unless'].flatMap((name) => parameters.get(name) ?? []);
    const files = [
      ...textsOf(resource, 'cwd'),
      ...programsIn(parameters.get('command') ?? parameters.get('name') ?? title, /^(\/\S+)|^"([^"]+)"/gm),
      ...checks.flatMap((check) => programsIn(check, /^(\/\S+)/gm)),
    ];
    const users = textsOf(resource, 'user').filter(isAccountName);
    return [...files.map((path) => catalog.find('file', path)), ...users.map((name) => catalog.find('user', name))];
  },
});
