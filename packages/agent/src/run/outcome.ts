// What a finished run leaves for people and tools: its exit status, its summary and the last-run files.
import fs from 'node:fs';
import path from 'node:path';
import { metricOf, referenceTo, type Catalog, type Report } from '@bunraku/catalog';
import { messageOf, type Log } from '@bunraku/values';
import { replaceFile } from '../system/replace-file.ts';
import { labelOf } from '../transaction/reporter.ts';

const MAX_IMPLICIT_YAML_KEY = 1000;
const PIECE_LENGTH = 32_768;
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g;

export interface LastRunFiles {
  readonly lastrunfile: string;
  /** Undefined when reports are switched off. */
  readonly lastrunreport: string | undefined;
  readonly classfile: string;
  readonly resourcefile: string;
}

interface OutcomeSettings extends LastRunFiles {
  readonly runMode: 'user' | 'agent';
  /** The environment that the run started in, if the server moved it to another. */
  readonly initialEnvironment?: string | undefined;
}

/** With `detailed`, 2 stands for changes and 4 for failures. Without, failed resources give 0 unless `strict`. */
export function exitStatusOf(report: Report, detailed: boolean, strict = false): number {
  if (!report.transaction_completed) return 1;
  const failed = metricOf(report, 'resources', 'failed') > 0;
  if (detailed) return (metricOf(report, 'changes', 'total') > 0 ? 2 : 0) | (failed ? 4 : 0);
  return strict && report.status === 'failed' ? 1 : 0;
}

type Summary = Record<string, Record<string, string | number | null>>;

function summaryOf(report: Report): Summary {
  const summary: Summary = { version: { config: report.configuration_version, puppet: report.puppet_version } };
  for (const { name, values } of Object.values(report.metrics)) {
    summary[name] = Object.fromEntries(
      values.toSorted(([a], [b]) => (a < b ? -1 : 1)).map(([key, , value]) => [key, value]),
    );
  }
  return { ...summary, time: { ...summary.time, last_run: Math.floor(Date.now() / 1000) } };
}

/** The text for `--summarize`. */
export function summarize(report: Report): string {
  const groups = Object.entries(summaryOf(report)).sort(([a], [b]) => a.localeCompare(b));
  const lines = groups.flatMap(([group, { total, ...others }]) => [
    `${labelOf(group)}:`,
    ...Object.entries({ ...others, total })
      .filter(([, value]) => value)
      .map(([name, value]) => {
        const shown = typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(2) : value;
        return `   ${`${labelOf(name)}:`.padStart(15)} ${shown}`;
      }),
  ]);
  return `${lines.join('\n')}\n`;
}

const PLAIN_SCALAR = /^(?!(?:true|false|yes|no|on|off|null|y|n)$)(?:[a-z_][\w-]*|\d+\.\d+\.\d+)$/i;

// Nested values are written as JSON, which is YAML too and many times quicker to write.
function yamlValue(value: unknown): string {
  if (typeof value === 'string' && PLAIN_SCALAR.test(value)) return value;
  return typeof value === 'number' && !Number.isInteger(value) ? value.toFixed(6) : JSON.stringify(value);
}

function yamlEntry(indent: string, key: string, value: unknown): string {
  const name = yamlValue(key);
  const start = name.length > MAX_IMPLICIT_YAML_KEY ? `? ${name}\n${indent}` : name;
  return `${indent}${start}: ${yamlValue(value)}`;
}

function* yamlLines(document: object): Iterable<string> {
  yield '---';
  for (const [key, value] of Object.entries(document) as [string, Record<string, unknown> | undefined][]) {
    if (value === undefined) continue;
    const names = typeof value === 'object' && value !== null ? Object.keys(value) : [];
    yield names.length === 0 ? yamlEntry('', key, value) : `${key}:`;
    for (const name of names)
      yield Array.isArray(value) ? `- ${yamlValue(value[name])}` : yamlEntry('  ', name, value[name]);
  }
}

/** Block style for two levels, so that scripts can read it by the line. It comes in pieces, as a report may be huge. */
function* toYaml(document: object): Iterable<string> {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  let piece = '';
  for (const line of yamlLines(document)) {
    piece += `${line}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece.replaceAll(UNPRINTABLE, escape);
    piece = '';
  }
  yield piece.replaceAll(UNPRINTABLE, escape);
}

/** Writes the last-run files. One that cannot be written is logged and does not fail the run. */
export function saveRun(report: Report, catalog: Catalog | undefined, settings: OutcomeSettings, log: Log): void {
  const save = (file: string, mode: number, text: string | Iterable<string>): void => {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      replaceFile(file, text, { mode, durable: false });
    } catch (error) {
      log({ level: 'err', message: `Could not write ${file}: ${messageOf(error)}` });
    }
  };
  const application = {
    run_mode: settings.runMode,
    initial_environment: settings.initialEnvironment ?? report.environment,
    converged_environment: report.environment,
  };
  const { version, ...counts } = summaryOf(report);
  save(settings.lastrunfile, 0o644, toYaml({ version, application, ...counts }));
  if (settings.lastrunreport !== undefined) save(settings.lastrunreport, 0o640, toYaml(report));
  if (!catalog) return;
  save(settings.classfile, 0o640, catalog.classes.map((name) => `${name}\n`).join(''));
  if (!report.transaction_completed) return;
  const declared = catalog.resources.filter((resource) => referenceTo(resource) in report.resource_statuses);
  save(settings.resourcefile, 0o640, declared.map(({ type, title }) => `${type.toLowerCase()}[${title}]\n`).join(''));
}
