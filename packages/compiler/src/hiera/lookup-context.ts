/** The last argument of a backend function, written in Puppet or in Ruby. */
import type { Host } from '@bunraku/host';
import {
  Hash,
  ObjectType,
  ObjectValue,
  problem,
  Sequence,
  stringify,
  T,
  type Callable,
  type Value,
} from '@bunraku/values';
import { block, dispatch, optionalBlock, signature, type Signature } from '../runtime/define.ts';
import { interpolate } from './interpolation.ts';
import type { Search } from './search.ts';

/** Thrown by `not_found`, through the backend, to the search that called it. */
export class NotFound {
  readonly reason = 'not_found';
}

export const lookupContextType = new ObjectType({ name: 'Puppet::LookupContext', attributes: [] });

const readText = (path: string, host: Host): string => host.readSource(path).text;

export class LookupContext extends ObjectValue {
  constructor(
    readonly search: Search,
    private readonly module: string | undefined,
    /** Shared by the calls for one location in one compile. */
    readonly cacheOwner: Hash,
  ) {
    super(lookupContextType, Hash.EMPTY);
  }

  get isExplaining(): boolean {
    return this.search.hiera.trace !== undefined;
  }

  method(name: string): ((args: readonly Value[], lambda?: Callable) => Value) | undefined {
    const signatures = this.signaturesOf(name);
    return signatures && ((args, lambda) => dispatch(name, signatures, this.search.call, args, lambda));
  }

  private signaturesOf(name: string): Signature[] | undefined {
    const { search, cacheOwner: cache } = this;
    const { environment } = search.call.compilation;
    switch (name) {
      case 'environment_name':
        return [signature([], T.string, () => environment.name)];
      case 'module_name':
        return [signature([], T.optional(T.string), () => this.module ?? null)];
      case 'not_found':
        return [
          signature([], T.undef, () => {
            throw new NotFound();
          }),
        ];
      case 'interpolate':
        return [signature([T.any], T.any, (_call, value) => interpolate(value, search))];
      case 'explain':
        return [
          signature([block(0)], T.undef, (_call, text) => {
            if (this.isExplaining) search.note(stringify(text.invoke([])));
            return null;
          }),
        ];
      case 'cache':
        return [signature([T.any, T.any], T.any, (_call, key, value) => cache.set(key, value).get(key)!)];
      case 'cache_all':
        return [
          signature([T.hash()], T.undef, (_call, entries) => {
            for (const [key, value] of entries) cache.set(key, value);
            return null;
          }),
        ];
      case 'cache_has_key':
        return [signature([T.any], T.boolean, (_call, key) => cache.has(key))];
      case 'cached_value':
        return [signature([T.any], T.any, (_call, key) => cache.get(key) ?? null)];
      case 'cached_entries':
        return [
          signature([optionalBlock()], T.any, (_call, visit) => {
            const entries = [...cache];
            if (!visit) return new Sequence(undefined, () => entries, true);
            for (const entry of entries) visit.invoke(visit.minArguments === 2 ? entry : [entry]);
            return null;
          }),
        ];
      case 'cached_file_data':
        return [
          signature([T.string, optionalBlock(1)], T.any, (_call, path, parse) => {
            const text = environment.files.read(path, readText);
            if (text === undefined) throw problem('file-not-found', `Could not find the file ${path}`);
            return parse ? parse.invoke([text]) : text;
          }),
        ];
      default:
        return undefined;
    }
  }
}
