// The entry of a worker thread. All the work that grows with a catalog is done here, so the main thread stays free.
import { constants, gzipSync } from 'node:zlib';
import { catalogToBytes } from '@bunraku/catalog';
import { Compiler, trustedFacts, type CompileRequest } from '@bunraku/compiler';
import { diskHost } from '@bunraku/host/disk';
import { decodeExport, encodeExport, encodeQuery, type FoundRecord, type TermQuery } from '@bunraku/store/light';
import { Hash, type LogEntry } from '@bunraku/values';
import { parseClassification } from '../classifier/document.ts';
import { readFacts } from '../facts/sent-facts.ts';
import type { CompiledCatalog, CompileJob, CompileOutcome, WorkerSettings } from './compile-job.ts';
import { settle } from '../pool/messages.ts';
import { serveJobs } from '../pool/serve-jobs.ts';

/** A manifest that logs in a loop must not fill the server's memory or its log. */
const MAX_LOG_ENTRIES = 1000;

function compile(compiler: Compiler, request: CompileRequest): CompiledCatalog {
  const { catalog, exports, collected } = compiler.compile(request);
  return {
    catalog: gzipSync(catalogToBytes(catalog), { level: constants.Z_BEST_SPEED }),
    resources: catalog.resources.length,
    exports: exports.map((resource) => encodeExport(resource)),
    collected,
  };
}

serveJobs<WorkerSettings, CompileJob, CompileOutcome, TermQuery, FoundRecord[]>((settings, ask) => {
  const compiler = new Compiler(settings.compiler, diskHost, { supervised: true });
  return ({ node, environment, facts, classification, trustedExtensions, serverFacts, underLoad }) => {
    const startedAt = performance.now();
    const logs: LogEntry[] = [];
    let omitted = 0;
    const request: CompileRequest = {
      node,
      environment,
      facts: readFacts(node, facts),
      trusted: trustedFacts(node, 'remote', Hash.of(trustedExtensions)),
      serverFacts: Hash.of(serverFacts),
      underLoad,
      classification: classification === undefined ? undefined : parseClassification(classification),
      exports: { find: (query) => ask(encodeQuery(query)).map(decodeExport) },
      log(entry) {
        if (entry.level === 'debug' && !settings.debug) return;
        if (logs.length < MAX_LOG_ENTRIES) logs.push(entry);
        else omitted++;
      },
    };
    const compiled = settle(() => compile(compiler, request));
    if (omitted > 0) logs.push({ level: 'warning', message: `${omitted} more messages of this compile are left out` });
    return { compiled, logs, milliseconds: performance.now() - startedAt };
  };
});
