// The counterpart of record-catalogs, with the same arguments. One compiler serves every job, as in a server.
import fs from 'node:fs';
import path from 'node:path';
import compileCommand from '../../apps/cli/src/commands/compile.ts';
import { loadSettings } from '../../apps/cli/src/settings/load-settings.ts';
import { parseArguments } from '../../apps/cli/src/shell/parse-arguments.ts';
import { siteOptions } from '../../apps/cli/src/site/site.ts';
import { describeFailure } from '../../apps/cli/src/terminal/failure.ts';
import { catalogToJson } from '../../packages/catalog/src/index.ts';
import { Site } from '../../packages/site/src/index.ts';
import { summarizeDiagnostic } from '../../packages/values/src/index.ts';

interface Job {
  readonly name: string;
  readonly node: string;
  readonly facts: string;
  readonly classes?: readonly string[];
}

const [jobsFile = '', out = '', ...flags] = process.argv.slice(2);
const { settings } = loadSettings(parseArguments(compileCommand, flags).flags, 'server');
const site = await Site.open(siteOptions(settings, () => {}));
fs.mkdirSync(out, { recursive: true });

for (const { name, node, facts, classes = [] } of JSON.parse(fs.readFileSync(jobsFile, 'utf8')) as Job[]) {
  const classified = { ...(await site.node(node, facts)), classification: JSON.stringify({ classes }) };
  try {
    const { catalog } = await site.compile(classified);
    fs.writeFileSync(path.join(out, `${name}.json`), catalogToJson(catalog));
  } catch (error) {
    const { message, diagnostic } = describeFailure(error, true);
    fs.writeFileSync(path.join(out, `${name}.error`), diagnostic ? summarizeDiagnostic(diagnostic) : message);
  }
}
await site.close();
