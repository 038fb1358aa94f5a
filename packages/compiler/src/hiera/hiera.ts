import { limitExceeded, problem } from '@bunraku/values';
import type { CompilationView } from '../call.ts';
import { LIMITS } from '../limits.ts';
import { Layers } from './layers.ts';
import type { LookupOptions } from './lookup-options.ts';
import type { TraceStep } from './trace.ts';

const MAX_LOOKUP_DEPTH = 100;

/** What the lookups of one compile share. */
export class Hiera {
  readonly layers: Layers;
  /** As in Puppet, read at the first lookup for a module and kept even if the hierarchy later changes. */
  readonly options = new Map<string | undefined, LookupOptions>();
  readonly fallbackOptions = new Map<string | undefined, LookupOptions>();
  /** Receives the steps taken while someone wants them explained. */
  trace: TraceStep[] | undefined;
  private readonly open: string[] = [];
  private innerLookups = 0;

  constructor(compilation: CompilationView) {
    this.layers = new Layers(compilation);
  }

  get depth(): number {
    return Math.max(0, this.open.length - 1);
  }

  /** Runs the search for `key`, unless that is what is already being searched for. */
  guarded<Result>(key: string, search: () => Result): Result {
    const { open } = this;
    if (open.includes(key)) throw problem('recursive-lookup', `Recursive lookup: ${[...open, key].join(' → ')}`);
    if (open.length >= MAX_LOOKUP_DEPTH) {
      throw problem('recursive-lookup', `Lookups are nested deeper than the limit of ${MAX_LOOKUP_DEPTH}`);
    }
    if (open.length === 0) this.innerLookups = 0;
    else if (++this.innerLookups > LIMITS.innerLookups) {
      throw limitExceeded(`The number of lookups needed to interpolate '${open[0]}'`, LIMITS.innerLookups);
    }
    open.push(key);
    try {
      return search();
    } finally {
      open.pop();
    }
  }

  tracing<Result>(steps: TraceStep[] | undefined, search: () => Result): Result {
    const outer = this.trace;
    this.trace = steps;
    try {
      return search();
    } finally {
      this.trace = outer;
    }
  }
}

const createHiera = (compilation: CompilationView): Hiera => new Hiera(compilation);

export const hieraOf = (compilation: CompilationView): Hiera => compilation.state(createHiera);
