/** External facts: data files and programs in `facts.d` folders. */
import fs from 'node:fs';
import path from 'node:path';
import {
  DiagnosticError,
  Hash,
  messageOf,
  parseJson,
  problem,
  readSource,
  rubyString,
  Source,
  type Value,
} from '@bunraku/values';
import { isExecutable, runCommand } from '../system/command.ts';

/** Backups, and programs for Windows that modules ship beside the others. */
const IGNORED_FILE = /^\.|\.(?:bak|orig|bat|cmd|com|exe|ps1)$/i;

const CUT_SHORT = ['command-timeout', 'command-killed', 'output-too-large'];
const MACHINE_FAULT = /\bE(?:IO|[MN]FILE|NOMEM|AGAIN|STALE)\b/;

/** True if Facter too would go without this external fact. Otherwise it has a value, which could not be had this time. */
export const isOwnFault = (error: unknown): boolean =>
  !(error instanceof DiagnosticError && CUT_SHORT.includes(error.diagnostic.code)) &&
  !MACHINE_FAULT.test(messageOf(error));

export function systemFactFolders(): string[] {
  if (process.geteuid!() === 0) {
    return ['/opt/puppetlabs/facter/facts.d', '/etc/facter/facts.d', '/etc/puppetlabs/facter/facts.d'];
  }
  const { HOME } = process.env;
  return HOME ? [`${HOME}/.facter/facts.d`, `${HOME}/.puppetlabs/opt/facter/facts.d`] : [];
}

/** The paths in a folder, in order; none if it is missing. */
export function filesIn(folder: string): string[] {
  return fs.existsSync(folder)
    ? fs
        .readdirSync(folder)
        .sort()
        .map((name) => path.join(folder, name))
    : [];
}

const keysAndValues = (text: string): Hash =>
  new Hash(Array.from(text.matchAll(/^(.+?)=(.+)$/gm), ([, key, value]) => [key!, value!]));

async function parseYamlFacts(source: Source): Promise<Value> {
  const { parseYaml } = await import('@bunraku/values/yaml');
  return parseYaml(source, { rubyObjects: true });
}

async function runProgram(file: string, timeoutSeconds: number, warn: (message: string) => void): Promise<Value> {
  const { status, stdout, stderr } = await runCommand([file], { timeoutSeconds });
  // As in Facter, what a failing program printed still counts.
  if (status !== 0) warn(`The external fact ${file} ended with status ${status}: ${stderr.trim()}`);
  else if (stderr.trim() !== '') warn(`The external fact ${file} wrote to standard error: ${stderr.trim()}`);
  if (/^[\w.-]+=/.test(stdout)) return keysAndValues(stdout);
  const document = await parseYamlFacts(new Source(file, stdout)).catch(() => null);
  return document instanceof Hash ? document : keysAndValues(stdout);
}

async function readFile(file: string, timeoutSeconds: number, warn: (message: string) => void): Promise<Value> {
  switch (path.extname(file).toLowerCase()) {
    case '.txt':
      return keysAndValues(readSource(file).text);
    case '.yaml':
      return parseYamlFacts(readSource(file));
    case '.json': {
      const source = readSource(file);
      return source.text.trim() === '' ? null : parseJson(source);
    }
    default:
      if (isExecutable(file)) return runProgram(file, timeoutSeconds, warn);
      if (/\.(?:yml|sh|py|rb|pl)$/.test(file))
        throw problem('unread-fact', 'it is not executable, nor .yaml, .json or .txt');
      return null;
  }
}

/** The facts that one file gives, under lower-case names. */
export async function externalFacts(
  file: string,
  timeoutSeconds: number,
  warn: (message: string) => void,
): Promise<Hash> {
  const facts = IGNORED_FILE.test(path.basename(file)) ? null : await readFile(file, timeoutSeconds, warn);
  if (facts === null) return Hash.EMPTY;
  if (!(facts instanceof Hash)) throw problem('invalid-fact', 'it must hold a mapping from names to values');
  const named = Array.from(facts, ([name, value]) => [rubyString(name).toLowerCase(), value] as const);
  return new Hash(named.filter(([, value]) => value !== null));
}

/** `FACTER_role=web` sets the fact `role`. */
export function environmentFacts(variables: NodeJS.ProcessEnv): Hash {
  const facts = new Hash();
  for (const name of Object.keys(variables)) {
    if (/^facter_./i.test(name)) facts.set(name.slice('facter_'.length).toLowerCase(), variables[name]!);
  }
  return facts;
}
