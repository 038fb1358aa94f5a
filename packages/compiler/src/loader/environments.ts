import { execSync } from 'node:child_process';
import path from 'node:path';
import v8 from 'node:v8';
import { FileCache, type Host } from '@bunraku/host';
import { messageOf, problem, warningDiagnostic } from '@bunraku/values';
import type { CompileRequest } from '../request.ts';
import type { CompilerSettings } from '../settings.ts';
import { CodeReaders } from './code-files.ts';
import { Code } from './code.ts';
import { findLayout, rootlessLayout, unknownEnvironment, versionCommand } from './environment-layout.ts';
import { Environment } from './environment.ts';

/** A site may have an environment for every branch. Beyond a few, they are kept only while memory is plentiful. */
const FEW_ENVIRONMENTS = 8;
const MAX_ENVIRONMENTS = 100;
const MAX_HEAP_SHARE = 1 / 3;
/** Looking for changes costs a `stat` for each file, which a busy server saves for this long. */
const MAX_ROUND_MS = 1000;

function isCrowded(environments: number): boolean {
  if (environments <= FEW_ENVIRONMENTS) return false;
  const { used_heap_size: used, heap_size_limit: limit } = v8.getHeapStatistics();
  return environments > MAX_ENVIRONMENTS || used > limit * MAX_HEAP_SHARE;
}

interface Loaded {
  readonly environment: Environment;
  readonly layoutKey: string;
  /** By the manifest that replaces the main one, as JSON. */
  readonly code: Map<string, Code>;
}

/** The environments that a compiler has loaded, each replaced as a whole when its code changes. */
export class Environments {
  readonly files: FileCache;
  private readonly readers: CodeReaders;
  /** From the least recently used. */
  private readonly loaded = new Map<string, Loaded>();
  private roundBegunAt = -Infinity;

  constructor(
    private readonly settings: CompilerSettings,
    host: Host,
  ) {
    this.files = new FileCache(host);
    this.readers = new CodeReaders(host, settings.cacheDirectory);
  }

  /** Call once for each compile. */
  codeFor(
    name: string,
    { manifest, underLoad, loadedCode }: Pick<CompileRequest, 'manifest' | 'underLoad' | 'loadedCode'>,
  ): Code {
    if (!underLoad || performance.now() - this.roundBegunAt > MAX_ROUND_MS) {
      this.files.beginRound();
      this.roundBegunAt = performance.now();
    }
    if (loadedCode === 'drop') this.drop(name);
    const { environment, code } = this.current(name, manifest !== undefined, loadedCode === 'trust');
    const key = JSON.stringify(manifest ?? null);
    let found = code.get(key);
    if (!found) {
      found = new Code(environment, this.readers, manifest);
      if (code.size > 1) code.clear();
      code.set(key, found);
      for (const ignored of manifest ? [] : environment.layout.ignoredKeys) {
        const at = { file: path.join(environment.root!, 'environment.conf') };
        found.warnings.push(
          warningDiagnostic('ignored-setting', `The setting '${ignored}' has no effect here`, { at }),
        );
      }
    }
    return found;
  }

  close(): void {
    for (const name of this.loaded.keys()) this.drop(name);
  }

  private current(name: string, mayBeRootless: boolean, isTrusted: boolean): Loaded {
    const { settings, files, loaded } = this;
    const layout = findLayout(name, settings, files) ?? (mayBeRootless ? rootlessLayout(name, settings) : undefined);
    const layoutKey = JSON.stringify(layout);
    const known = loaded.get(name);
    if (known && (known.layoutKey !== layoutKey || (!isTrusted && known.environment.hasChanged()))) this.drop(name);
    if (!layout) throw unknownEnvironment(name, settings, files);
    const entry = loaded.get(name) ?? {
      environment: new Environment(layout, settings, files),
      layoutKey,
      code: new Map(),
    };
    loaded.delete(name);
    loaded.set(name, entry);
    if (!known && isCrowded(loaded.size)) this.drop(loaded.keys().next().value!);
    return entry;
  }

  private drop(name: string): void {
    this.loaded.get(name)?.environment.close();
    this.loaded.delete(name);
  }
}

const CONFIG_VERSION_TIMEOUT_MS = 60_000;

/** What `config_version` prints, or else the time. */
export function catalogVersion({ layout }: Environment): string | number {
  const command = versionCommand(layout);
  if (command === undefined) return Math.floor(Date.now() / 1000);
  try {
    return execSync(command, { encoding: 'utf8', stdio: 'pipe', timeout: CONFIG_VERSION_TIMEOUT_MS }).trim();
  } catch (error) {
    throw problem('config-version-failed', `The config_version command failed: ${messageOf(error).trim()}`, {
      at: { file: path.join(layout.root!, 'environment.conf') },
    });
  }
}
