// The entry of a thread that processes reports. All the work that grows with a report is done here.
import { LOG_LEVELS, parseJson, Source, type LogEntry } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';
import { serveJobs } from '../pool/serve-jobs.ts';
import type { ReportJob, ReportOutcome, ReportWorkerSettings } from './jobs.ts';
import { RubyProcessor } from './ruby-processor.ts';

const MAX_LOG_ENTRIES = 1000;

function logsOf(report: string): LogEntry[] {
  const { logs } = JSON.parse(report) as { logs?: Record<string, unknown>[] };
  return (logs ?? []).map(({ level, message, source }) => ({
    level: LOG_LEVELS.find((known) => known === level) ?? 'notice',
    message: String(message),
    source: typeof source === 'string' ? source : undefined,
  }));
}

const yamlOf = (report: string): string =>
  toYaml(parseJson(new Source(undefined, report))).replace(/^---/, '--- !ruby/object:Puppet::Transaction::Report');

serveJobs<ReportWorkerSettings, ReportJob, ReportOutcome, never>((settings) => {
  const ruby = new RubyProcessor(settings);
  return (job) => {
    if (job.kind === 'yaml') return { logs: [], yaml: yamlOf(job.report) };
    if (job.kind !== 'ruby') return { logs: logsOf(job.report) };
    const logs: LogEntry[] = [];
    ruby.process(job, (entry) => {
      if (logs.length < MAX_LOG_ENTRIES) logs.push(entry);
    });
    return { logs };
  };
});
