import { Compiler, type CompileResult } from '@bunraku/compiler';
import { diskHost } from '@bunraku/host/disk';
import type { Log } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';
import { Site, type SiteRequest } from './site.ts';

interface NodeToCompile {
  readonly node: string;
  readonly factsFile: string | undefined;
  readonly settings: Settings;
  readonly log: Log;
  readonly createStore?: boolean;
}

/** Compiles one node, and calls back while its site is open and its provenance can still be asked for. */
export async function compileNode<Result>(
  { node, factsFile, settings, log, createStore = false }: NodeToCompile,
  use: (result: CompileResult, site: Site, request: SiteRequest) => Result | Promise<Result>,
): Promise<Result> {
  const site = await Site.open(settings, log, { createStore });
  const compiler = new Compiler(site.compilerSettings, diskHost);
  try {
    const request = await site.request(node, factsFile);
    return await use(compiler.compile({ ...request, explain: true }), site, request);
  } finally {
    compiler.close();
    await site.close();
  }
}
