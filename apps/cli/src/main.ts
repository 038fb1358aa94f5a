import { CommandLine } from './command-line.ts';
import { guardOutput } from './terminal/output.ts';

const commandLine = new CommandLine();
const flushOutput = guardOutput();

async function exit(status: number): Promise<never> {
  const lost = await flushOutput();
  if (lost) commandLine.showFailure(lost);
  process.exit(lost && status === 0 ? 1 : status);
}

function fail(error: unknown): void {
  commandLine.showFailure(error);
  void exit(1);
}

process.on('uncaughtException', fail);
// Stands if the event loop ever runs dry with the command unfinished.
process.exitCode = 1;
commandLine.run(process.argv.slice(2)).then(exit, fail);
