/** Compiles every known node, and compares with the catalog that Puppet last gave it. */
import { diffFleet } from '@bunraku/preview/diff';
import { Site } from '@bunraku/site';
import type { Log } from '@bunraku/values';
import { diffAsText, failureMessages } from '../diff/render.ts';
import type { Settings } from '../settings/settings.ts';
import { compilerSettings } from '../site/compiler-settings.ts';
import { siteOptions } from '../site/site.ts';
import { counted, painter, print } from '../terminal/output.ts';
import { clearProgress, progressOf } from '../terminal/progress.ts';

/** `files` has whole catalogs by node, which are better than PuppetDB's. Gives the exit status, as `diff` does. */
export const compareWithPuppet = (
  settings: Settings,
  files: Readonly<Record<string, string>>,
  cacheDirectory: string,
  log: Log,
): Promise<number> =>
  Site.use(siteOptions(settings, log, compilerSettings(settings)), async (site) => {
    const known = (await site.store?.nodes.environments()) ?? [];
    if (known.length === 0) {
      print('Puppet has kept the facts of no node, so none was compiled');
      return 0;
    }
    const environments = Object.fromEntries(known.map((node) => [node.name, node.ofCatalog ?? node.ofFacts]));
    const diff = await diffFleet(site, {
      from: { kind: 'puppet', label: "Puppet's last catalogs", files },
      to: { kind: 'code', label: "bunraku's", version: { environment: settings.get('environment') }, environments },
      nodes: Object.keys(environments),
      facts: undefined,
      memoryMiB: settings.get('compile_memory'),
      cacheDirectory,
      onProgress: progressOf(log).bind(undefined, 'nodes compared'),
    }).finally(clearProgress);
    print(`\n${diffAsText(diff, painter(settings))}`);
    const lacking = known.filter((node) => node.ofCatalog === null && !Object.hasOwn(files, node.name));
    if (lacking.length > 0) {
      print(`Only compiled, and not compared: ${counted(lacking.length, 'node')} of which Puppet has kept no catalog`);
    }
    for (const message of failureMessages(diff)) log({ level: 'err', message });
    return diff.failed.length > 0 ? 1 : diff.changed.length > 0 ? 2 : 0;
  });
