// The SELinux label that a file should have: the parts that the manifest gives, and the policy's for the rest.
import type fs from 'node:fs';
import { which } from '../../system/command.ts';
import { defaultContexts, policyStamp, rawRange, type Context, type FileClass } from '../../system/selinux.ts';
import type { ProviderContext } from '../provider.ts';
import { normalizePath, type FileSpec } from './spec.ts';

/** Loading the policy takes far longer than a look-up, so each call also asks about the files that come next. */
const MAX_NAMES_A_CALL = 200;

function classOf(stat: fs.Stats): FileClass {
  if (stat.isFile()) return 'file';
  if (stat.isDirectory()) return 'dir';
  if (stat.isSymbolicLink()) return 'lnk_file';
  if (stat.isFIFO()) return 'pipe';
  if (stat.isSocket()) return 'sock_file';
  return stat.isBlockDevice() ? 'blk_file' : 'chr_file';
}

export class Labels {
  /** By class and path. */
  private readonly defaults = new Map<string, Context | undefined>();
  private stamp: number | undefined;
  private canAsk: boolean | undefined;

  constructor(private readonly context: ProviderContext) {}

  async wanted(spec: FileSpec, stat: fs.Stats): Promise<Context> {
    const given = spec.context.map(([part, value]) => [part, part === 'selrange' && value ? rawRange(value) : value]);
    const usual = spec.defaultContext ? await this.defaultOf(spec, classOf(stat)) : undefined;
    return { ...usual, ...(Object.fromEntries(given) as Context) };
  }

  private async defaultOf({ path, resource }: FileSpec, kind: FileClass): Promise<Context | undefined> {
    if (!(this.canAsk ??= this.findTool())) return undefined;
    const stamp = policyStamp();
    if (stamp !== this.stamp) this.defaults.clear();
    this.stamp = stamp;
    if (!this.defaults.has(kind + path)) {
      const all = this.context.resources.ofType('file');
      const next = all.indexOf(resource) + 1;
      const others = all.slice(next, next + MAX_NAMES_A_CALL).map(({ parameters }) => parameters.get('path'));
      const names = [path, ...others.filter((name) => typeof name === 'string').map(normalizePath)];
      const found = await defaultContexts(names, kind);
      for (const [at, name] of names.entries()) this.defaults.set(kind + name, found[at]);
    }
    return this.defaults.get(kind + path);
  }

  private findTool(): boolean {
    if (which('matchpathcon')) return true;
    const message = "SELinux is on but matchpathcon is missing, so files do not get the policy's labels";
    this.context.log({ level: 'warning', message });
    return false;
  }
}
