import { summarizeDiagnostic, type LogEntry, type LogLevel } from '@bunraku/values';
import { destination, pino, type Level, type Logger } from 'pino';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

const LEVELS: Readonly<Record<LogLevel, Level>> = {
  debug: 'debug',
  info: 'info',
  notice: 'info',
  warning: 'warn',
  err: 'error',
  alert: 'error',
  emerg: 'error',
  crit: 'error',
};

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60];
const REPEAT_WARNINGS_AFTER_MS = 3_600_000;
const MAX_REMEMBERED_WARNINGS = 10_000;

/** The server's log, one JSON object a line, and its Prometheus metrics. */
export class Telemetry {
  readonly log: Logger;
  readonly registry = new Registry();

  readonly requests = new Histogram({
    name: 'bunraku_request_seconds',
    help: 'Time taken to answer requests',
    labelNames: ['method', 'route', 'status'],
    buckets: SECONDS,
    registers: [this.registry],
  });

  readonly compiles = new Histogram({
    name: 'bunraku_compile_seconds',
    help: 'Time that workers spent on catalogs',
    labelNames: ['outcome'],
    buckets: SECONDS,
    registers: [this.registry],
  });

  readonly endedCompiles = new Counter({
    name: 'bunraku_ended_compiles_total',
    help: 'Compiles that were ended together with their worker',
    labelNames: ['reason'],
    registers: [this.registry],
  });

  readonly processedReports = new Counter({
    name: 'bunraku_processed_reports_total',
    help: 'Reports that a processor has finished with',
    labelNames: ['processor', 'outcome'],
    registers: [this.registry],
  });

  private readonly warnedAt = new Map<string, number>();
  private watchesProcess = false;
  private readonly destination: ReturnType<typeof destination>;

  constructor(
    level: LogLevel,
    private readonly file: string | undefined,
  ) {
    this.destination = destination({ dest: file ?? process.stdout.fd, sync: true, mode: 0o640 });
    // A full disk or a reader that has gone loses log lines, and must not stop the server.
    this.destination.on('error', () => {});
    this.log = pino(
      {
        level: LEVELS[level],
        base: null,
        timestamp: pino.stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
      },
      this.destination,
    );
  }

  /** After the file has been rotated. */
  reopenLog(): void {
    if (this.file !== undefined) this.destination.reopen();
  }

  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ name, help, registers: [this.registry], collect: () => gauge.set(read()) });
  }

  /** Watching the event loop and the collector has a cost, so it starts with the first scrape. */
  scrape(): Promise<string> {
    if (!this.watchesProcess) collectDefaultMetrics({ register: this.registry });
    this.watchesProcess = true;
    return this.registry.metrics();
  }

  /** A warning about code would come again for every node that uses the code, so repeats are held back. */
  relay({ level, message, source, diagnostic }: LogEntry, node?: string): void {
    const line = diagnostic ? summarizeDiagnostic(diagnostic) : message;
    if (level === 'warning' && diagnostic) {
      if (Date.now() - (this.warnedAt.get(line) ?? 0) < REPEAT_WARNINGS_AFTER_MS) return;
      if (this.warnedAt.size >= MAX_REMEMBERED_WARNINGS) this.warnedAt.clear();
      this.warnedAt.set(line, Date.now());
    }
    this.log[LEVELS[level]]({ node, source, code: diagnostic?.code }, line);
  }
}
