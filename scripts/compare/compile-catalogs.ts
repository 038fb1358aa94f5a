// The counterpart of record-catalogs, with the same arguments. One compiler serves every job, as in a server.
import fs from 'node:fs';
import path from 'node:path';
import compileCommand from '../../apps/cli/src/commands/compile.ts';
import { loadSettings } from '../../apps/cli/src/settings/load-settings.ts';
import { parseArguments } from '../../apps/cli/src/shell/parse-arguments.ts';
import { Site } from '../../apps/cli/src/site/site.ts';
import { describeFailure } from '../../apps/cli/src/terminal/failure.ts';
import { catalogToJson } from '../../packages/catalog/src/index.ts';
import { Compiler } from '../../packages/compiler/src/index.ts';
import { diskHost } from '../../packages/host/src/disk.ts';
import { parseClassification } from '../../packages/site/src/classifier/index.ts';
import { summarizeDiagnostic } from '../../packages/values/src/index.ts';

interface Job {
  readonly name: string;
  readonly node: string;
  readonly facts: string;
  readonly classes?: readonly string[];
}

const [jobsFile = '', out = '', ...flags] = process.argv.slice(2);
const { settings } = loadSettings(parseArguments(compileCommand, flags).flags, 'server');
const site = await Site.open(settings, () => {});
const compiler = new Compiler(site.compilerSettings, diskHost);
fs.mkdirSync(out, { recursive: true });

for (const { name, node, facts, classes = [] } of JSON.parse(fs.readFileSync(jobsFile, 'utf8')) as Job[]) {
  const request = await site.request(node, facts);
  const classification = parseClassification(JSON.stringify({ classes }));
  try {
    const { catalog } = compiler.compile({ ...request, classification });
    fs.writeFileSync(path.join(out, `${name}.json`), catalogToJson(catalog));
  } catch (error) {
    const { message, diagnostic } = describeFailure(error, true);
    fs.writeFileSync(path.join(out, `${name}.error`), diagnostic ? summarizeDiagnostic(diagnostic) : message);
  }
}
compiler.close();
await site.close();
