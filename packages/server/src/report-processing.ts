import type { CompilerSettings } from '@bunraku/compiler';
import { ReportProcessors, type ReportSettings } from '@bunraku/site/reporting';
import type { Store } from '@bunraku/store';
import type { Environments } from './environments.ts';
import type { Telemetry } from './telemetry.ts';

/** The site's report processors, with this server's code, log and metrics. */
export function startProcessors(
  settings: { reports: ReportSettings; compiler: CompilerSettings; defaultEnvironment: string },
  { store, environments, telemetry }: { store: Store; environments: Environments; telemetry: Telemetry },
): ReportProcessors {
  const { compiler, defaultEnvironment } = settings;
  const processors = new ReportProcessors(settings.reports, {
    store,
    compiler,
    async layoutsFor(environment, node) {
      const names = [...new Set([environment ?? defaultEnvironment, defaultEnvironment])].filter((name) =>
        /^\w+$/.test(name),
      );
      const versions = await Promise.all(names.map((name) => environments.versions.servedTo(name, node)));
      return versions.flatMap((version) => environments.find(version) ?? []);
    },
    logged: (entry, node) => telemetry.relay(entry, node),
    finished: (processor, outcome) => telemetry.processedReports.inc({ processor, outcome }),
  });
  processors.warnOfMissing(() => [environments.find({ environment: defaultEnvironment }) ?? []].flat());
  telemetry.gauge('bunraku_waiting_reports', 'Reports that processors have yet to finish', () => processors.waiting);
  return processors;
}
