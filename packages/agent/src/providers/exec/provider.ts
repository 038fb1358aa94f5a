import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticError, problem, type LogLevel } from '@bunraku/values';
import { IN_SYNC, type Provider, type ProviderContext, type Undo } from '../provider.ts';
import { launch } from './launch.ts';
import { readExec, type ExecSpec } from './spec.ts';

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

async function execute(spec: ExecSpec): Promise<void> {
  const { command, tries } = spec;
  for (let attempt = 1; ; attempt++) {
    const { status, output } = await launch(spec, command);
    const succeeded = typeof status === 'number' && spec.returns.includes(String(status));
    if (!succeeded && attempt < tries) {
      await sleep(spec.trySleep * 1000);
      continue;
    }
    if (spec.logOutput === 'true' || (spec.logOutput === 'on_failure' && !succeeded)) {
      logOutput(spec, spec.resource.loglevel, 'returns', output);
    }
    if (succeeded) return;
    const shown = spec.secret ? '[command redacted]' : `'${[command].flat().join(' ')}'`;
    const ending =
      typeof status === 'string' ? `was ended by ${status} instead of returning` : `returned ${status} instead of`;
    throw problem('command-failed', `${shown} ${ending} one of [${spec.returns.join(',')}]`);
  }
}

async function refresh(spec: ExecSpec): Promise<void> {
  if (!(await isNeeded(spec))) return;
  // As in Puppet, the refresh command is tried once and is quiet when it succeeds.
  const quiet = spec.logOutput === 'false' ? 'false' : 'on_failure';
  await execute(spec.refresh === undefined ? spec : { ...spec, command: spec.refresh, tries: 1, logOutput: quiet });
}

export const execProvider = ({ log }: ProviderContext): Provider<ExecSpec> => ({
  validate: (resource) => readExec(resource, log),
  naming: { provider: ({ provider }) => provider },
  plan: async (spec) => {
    if (spec.refreshOnly || !(await isNeeded(spec)) || spec.returns.length === 0) return IN_SYNC;
    const change = {
      property: 'returns',
      before: 'notrun',
      after: spec.returns,
      event: 'executed_command',
      message: 'executed successfully',
      apply: () => execute(spec),
    };
    return { changes: [change], undo: () => [ALREADY_RUN] };
  },
  refresh: { run: refresh, undo: () => ALREADY_RUN },
});
