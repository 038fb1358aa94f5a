// The entry of a server's worker. All the work that grows with facts or a catalog is done here.
import { constants, gzipSync } from 'node:zlib';
import { catalogToJson, splitCatalog } from '@bunraku/catalog';
import { listClasses, type CompileResult } from '@bunraku/compiler';
import { FileCache } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import { movableOf, packCatalog } from '@bunraku/store/light';
import { Hash, settle, toJson, type Log, type LogEntry } from '@bunraku/values';
import type { Ask, Question } from '../asking/questions.ts';
import { copyFacts } from '../facts/copies.ts';
import { dig } from '../facts/dig.ts';
import { factsOf } from '../facts/sent-facts.ts';
import { NodeCompiler } from '../node-compiler.ts';
import { serveJobs } from '../pool/serve-jobs.ts';
import { trustedJsonOf } from '../trusted.ts';
import type {
  CompileJob,
  CompileOutcome,
  FactsJob,
  FactsOutcome,
  Job,
  Outcome,
  SentForm,
  WorkerSettings,
} from './jobs.ts';
import { readOnBehalfDocument } from './on-behalf-document.ts';
import { sourcedFiles } from './sourced-files.ts';

/** A manifest that logs in a loop must not fill the server's memory or its log. */
const MAX_LOG_ENTRIES = 1000;

/** Most catalogs fit one chunk, which is then not copied. */
const GZIP = { level: constants.Z_BEST_SPEED, chunkSize: 2 ** 17 };

/** This fact is all that Puppet's protocol says of noop before the report. */
const saysNoop = (facts: Hash): boolean => facts.get('clientnoop') === true || facts.get('clientnoop') === 'true';

function examineFacts({ node, paths = [], copyTo = [] }: FactsJob): FactsOutcome {
  const facts = factsOf(node);
  if (copyTo.length > 0) copyFacts(node.name, facts, copyTo);
  return { picked: toJson(new Hash(paths.map((path) => [path, dig(facts, path) ?? null]))), noop: saysNoop(facts) };
}

function inForm({ form, held }: CompileJob, { catalog, exports }: CompileResult, json: Uint8Array): SentForm {
  if (form === 'text') return { text: new TextDecoder().decode(json) };
  if (form === 'text-with-exports') {
    return { text: catalogToJson({ ...catalog, resources: [...new Set([...catalog.resources, ...exports])] }) };
  }
  const sourced = form === 'static' ? sourcedFiles(catalog) : [];
  if (sourced.length > 0) return { sourced };
  const parts = held === undefined ? undefined : splitCatalog(json);
  return parts && parts.digest === held ? { head: parts.head.toString() } : { gzipped: gzipSync(json, GZIP) };
}

function start(settings: WorkerSettings, ask: (question: Question) => unknown): (job: Job) => Outcome {
  const compiler = new NodeCompiler(settings.compiler, { supervised: true });
  const classFiles = new FileCache(diskHost);

  function compile(job: CompileJob): CompileOutcome {
    const { node, version, underLoad, wantsDebug } = job;
    const startedAt = performance.now();
    const facts = factsOf(node);
    const logs: LogEntry[] = [];
    let omitted = 0;
    const log: Log = (entry) => {
      if (entry.level === 'debug' && !settings.debug && !wantsDebug) return;
      if (logs.length < MAX_LOG_ENTRIES) logs.push(entry);
      else omitted++;
    };
    const compiled = settle(() => {
      const result = compiler.compile({ ...node, facts }, version, { underLoad, log, ask: ask as Ask });
      const packed = packCatalog(result);
      return { packed, sent: inForm(job, result, packed.json), resources: result.catalog.resources.length };
    });
    if (omitted > 0) logs.push({ level: 'warning', message: `${omitted} more messages of this compile are left out` });
    return {
      compiled,
      logs,
      noop: saysNoop(facts),
      trusted: trustedJsonOf(node),
      milliseconds: performance.now() - startedAt,
    };
  }

  return (job) => {
    if (job.kind === 'classes') return toJson(listClasses(job.layout, settings.compiler, classFiles));
    if (job.kind === 'on-behalf') return readOnBehalfDocument(job.document);
    return job.kind === 'compile' ? compile(job) : examineFacts(job);
  };
}

serveJobs(start, (outcome) => {
  const compiled = typeof outcome === 'object' && 'compiled' in outcome ? outcome.compiled : undefined;
  return compiled && 'result' in compiled ? movableOf(compiled.result.packed) : [];
});
