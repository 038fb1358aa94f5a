import type { Place, Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { hieraOf } from './hiera.ts';
import { moduleOf, parseKey } from './key.ts';
import { atCall, Search } from './search.ts';
import { placesIn, type TraceStep } from './trace.ts';

/** The data for a key such as `ntp::servers`. Undefined when there is none; a null in the data is undef. */
export function lookupClassParameter(call: Call, key: string): Value | undefined {
  try {
    const hiera = hieraOf(call.compilation);
    const module = moduleOf(key);
    if (!hiera.options.has(module)) new Search(call).optionsFor(module);
    const { layers, fallback } = hiera.layers.stackFor(module);
    let mayExist = fallback !== undefined;
    for (const layer of layers) mayExist ||= layer !== undefined && layer.mayHold(call, key);
    return mayExist ? new Search(call).find(parseKey(key), null) : undefined;
  } catch (error) {
    throw atCall(error, call);
  }
}

/** The same, with the places in data files that the value came from, highest level first. */
export function traceClassParameter(call: Call, key: string): { value: Value | undefined; places: Place[] } {
  const steps: TraceStep[] = [];
  const value = hieraOf(call.compilation).tracing(steps, () => lookupClassParameter(call, key));
  return { value, places: placesIn(steps) };
}
