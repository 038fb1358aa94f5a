import { pipeline } from 'node:stream/promises';
import { QUERY_SECONDS } from '@bunraku/store';
import { problem } from '@bunraku/values';
import { asCsv, asJson, asTable } from '../query/rows.ts';
import { defineCommand } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';

const FORMATS = { table: asTable, json: asJson, csv: asCsv };

function secondsOf(text: string | undefined): number {
  const seconds = Number(text ?? QUERY_SECONDS.usual);
  if (seconds > 0 && seconds <= QUERY_SECONDS.most) return seconds;
  throw problem('bad-timeout', `--timeout must be a number of seconds, up to ${QUERY_SECONDS.most}, not '${text}'`);
}

export default defineCommand({
  description: "QUERY is PQL, or PuppetDB's array form in JSON. It works whether or not the server is running.",
  arguments: 'QUERY',
  options: {
    'render-as': { choices: ['table', 'json', 'csv'], doc: 'By default a table on a terminal, and JSON in a pipe.' },
    timeout: { value: 'SECONDS', doc: `How long to wait for the store; ${QUERY_SECONDS.usual} by default.` },
  },
  settings: ['database'],
  section: 'server',
  examples: [
    `bunraku query 'inventory[certname, facts.os.release.full] { facts.os.name = "Debian" }'`,
    `bunraku query 'nodes[certname] { resources { type = "Class" and title = "Nginx" } }' --render-as csv`,
  ],
  run: ({ args: [query], options, settings }) =>
    withExistingStore(settings, async (store) => {
      const render = FORMATS[options['render-as'] ?? (process.stdout.isTTY ? 'table' : 'json')];
      const answer = await store.queries.open({ query }, { seconds: secondsOf(options.timeout), patient: true });
      await pipeline(render(answer), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
      });
    }),
});
