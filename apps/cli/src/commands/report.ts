import { reportDetail } from '@bunraku/store/light';
import { problem } from '@bunraku/values';
import { defineCommand, usageError } from '../shell/command.ts';
import { withExistingStore } from '../site/existing-store.ts';
import { knownNode } from '../store/known-node.ts';
import { runText } from '../store/run-text.ts';
import { counted, print } from '../terminal/output.ts';

export default defineCommand({
  description: 'Failures and errors come first, then what was skipped, what changed and what would change.',
  arguments: 'NAME',
  options: {
    back: { value: 'RUNS', doc: 'Show the run that was this many before the last.' },
    log: { doc: 'Show the whole log too, with any diffs.' },
    'render-as': { choices: ['text', 'json'], doc: "Text by default. JSON is the report in Puppet's format." },
  },
  settings: ['database'],
  section: 'server',
  examples: ['bunraku report web1.example.com', 'bunraku report web1.example.com --back 1 --log'],
  run({ args, options: { back = '0', log, 'render-as': format }, settings }) {
    if (!/^\d{1,9}$/.test(back)) throw usageError(`--back takes a number of runs, not '${back}'`);
    return withExistingStore(settings, async (store) => {
      const { name } = await knownNode(store, args[0]!, 0);
      const { rows, total } = await store.reports.ofNode(name, { offset: Number(back), limit: 1 });
      const report = rows[0] && (await store.reports.get(rows[0].id));
      if (!report)
        throw problem(
          'no-report',
          `The store has ${total === 0 ? 'no report' : `only ${counted(total, 'report')}`} of ${name}`,
        );
      print(format === 'json' ? report.document : runText(report.summary, reportDetail(report.document), log));
    });
  },
});
