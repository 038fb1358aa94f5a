import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { CompilerSettings } from '@bunraku/compiler';
import { Lane, type LaneResult, type LaneSetup, type Reads } from './lane.ts';

/** With fewer, the lead has finished before a helper has loaded the specs and warmed its compiler. */
const EXAMPLES_FOR_A_HELPER = 300;

export interface SpecRun {
  readonly settings: CompilerSettings;
  /** RSpec's own. */
  readonly args: readonly string[];
  /** By default as many as there are cores, and examples to keep them busy. */
  readonly jobs: number | undefined;
  /** Notes which files each spec file depends on, at some cost in time. */
  readonly notesReads: boolean;
}

/** What specs see of the machine's own installation is only its settings' values. */
function settingsForSpecs(settings: CompilerSettings, scratch: string): CompilerSettings {
  const vardir = path.join(scratch, 'var');
  fs.mkdirSync(vardir);
  const own = `${String(settings.visible.vardir)}/`;
  const moved = Object.entries(settings.visible).flatMap(([name, value]) =>
    typeof value === 'string' && value.startsWith(own)
      ? [[name, path.join(vardir, value.slice(own.length))] as const]
      : [],
  );
  return {
    ...settings,
    environmentpath: [],
    environmentRoots: undefined,
    basemodulepath: [],
    vendormoduledir: undefined,
    cacheDirectory: undefined,
    keepsUndefFacts: true,
    followsNodeVersion: false,
    includeLegacyFacts: true,
    visible: { ...settings.visible, ...Object.fromEntries(moved), vardir, storeconfigs: false },
  };
}

/** Runs RSpec in the working directory. It prints its own report. */
export async function runSpecs({ settings, jobs, ...rest }: SpecRun): Promise<LaneResult> {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-specs-'));
  const setup: LaneSetup = {
    ...rest,
    settings: settingsForSpecs(settings, scratch),
    scratch,
    seed: randomInt(2 ** 31),
  };
  const helpers: Promise<unknown>[] = [];
  const helpersReads: Reads[] = [];
  const startHelpers = (examples: number): boolean => {
    const lanes = jobs ?? Math.min(os.availableParallelism(), 1 + Math.floor(examples / EXAMPLES_FOR_A_HELPER));
    while (helpers.length < lanes - 1) {
      const worker = new Worker(new URL('spec-worker.js', import.meta.url), { workerData: setup });
      worker.once('message', (reads: Reads) => helpersReads.push(reads));
      // The lead runs whatever a failed helper has left, and so meets and reports the same fault.
      helpers.push(once(worker, 'exit').catch(() => undefined));
    }
    return lanes > 1;
  };
  try {
    const result = await new Lane(setup, startHelpers).run();
    await Promise.all(helpers);
    for (const [spec, paths] of helpersReads.flatMap((reads) => [...reads]))
      result.reads.set(spec, new Set([...paths, ...(result.reads.get(spec) ?? [])]));
    return result;
  } finally {
    await Promise.all(helpers);
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
