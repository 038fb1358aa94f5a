import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticError, problem, type LogLevel } from '@bunraku/values';
import { IN_SYNC, type Provider, type Undo } from '../provider.ts';
import { launch } from './launch.ts';
import { readExec, type Command, type ExecSpec } from './spec.ts';

const MAX_LOGGED_LINES = 10_000;
const ALREADY_RUN: Undo = { kind: 'irreversible', reason: 'the command has already run' };

function logOutput({ resource, secret }: ExecSpec, level: LogLevel, attribute: string, output: string): void {
  const text = secret ? '[output redacted]' : output.replace(/\n+$/, '');
  const lines = text === '' ? [] : text.split('\n');
  const omitted = lines.splice(0, Math.max(0, lines.length - MAX_LOGGED_LINES)).length;
  if (omitted > 0) resource.log(level, `[${omitted} earlier lines left out]`, attribute);
  for (const line of lines) resource.log(level, line, attribute);
}

async function passes(spec: ExecSpec, guard: 'unless' | 'onlyif'): Promise<boolean> {
  for (const command of spec[guard]) {
    try {
      const { status, output } = await launch(spec, command);
      logOutput(spec, 'debug', guard, output);
      if ((status === 0) !== (guard === 'onlyif')) return false;
    } catch (error) {
      if (!(error instanceof DiagnosticError && error.diagnostic.code === 'command-timeout')) throw error;
      spec.resource.log('err', 'The check exceeded its timeout, so the command is not run', guard);
      return false;
    }
  }
  return true;
}

const isNeeded = async (spec: ExecSpec): Promise<boolean> =>
  !spec.creates.some((file) => fs.existsSync(file)) && (await passes(spec, 'unless')) && passes(spec, 'onlyif');

async function execute(spec: ExecSpec, command: Command, tries: number): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const { status, output } = await launch(spec, command);
    const succeeded = spec.returns.includes(String(status));
    if (!succeeded && attempt < tries) {
      await sleep(spec.trySleep * 1000);
      continue;
    }
    if (spec.logOutput === 'true' || (spec.logOutput === 'on_failure' && !succeeded)) {
      logOutput(spec, spec.resource.loglevel, 'returns', output);
    }
    if (succeeded) return;
    const shown = spec.secret ? '[command redacted]' : `'${[command].flat().join(' ')}'`;
    throw problem('command-failed', `${shown} returned ${status} instead of one of [${spec.returns.join(',')}]`);
  }
}

export const execProvider = (): Provider<ExecSpec> => ({
  validate: readExec,
  nameFor: ({ provider }) => provider,
  plan: async (spec) => {
    if (spec.refreshOnly || !(await isNeeded(spec))) return IN_SYNC;
    const change = {
      property: 'returns',
      before: 'notrun',
      after: spec.returns,
      event: 'executed_command',
      message: 'executed successfully',
      apply: () => execute(spec, spec.command, spec.tries),
    };
    return { changes: [change], undo: () => [ALREADY_RUN] };
  },
  refresh: async (spec) => {
    if (await isNeeded(spec)) await execute(spec, spec.refresh ?? spec.command, spec.refresh ? 1 : spec.tries);
  },
  refreshUndo: () => ALREADY_RUN,
});
