import { describeMismatch, problem, type Value } from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';
import { LookupContext, NotFound } from '../hiera/lookup-context.ts';
import type { Environment } from '../loader/environment.ts';
import { asLegacyArgument, NO_SUCH_KEY } from './crossing.ts';
import { rubyFilesOf } from './ruby-files.ts';
import { sessionOf } from './session.ts';
import { loadedFunctionsOf, RubySignatures } from './signatures.ts';
import { withShortcut } from './stdlib-shortcuts.ts';

const legacyFunction = (name: string, file: string): PuppetFunction => ({
  name,
  invoke(call, args) {
    const session = sessionOf(call);
    session.connect(file);
    return session.run(call, 'call_legacy_function', [name, args.map(asLegacyArgument)]);
  },
});

function signaturesOf(call: Call, name: string, file: string): RubySignatures {
  const session = sessionOf(call);
  const loaded = loadedFunctionsOf(session.connect(file));
  let signatures = loaded.get(name);
  if (!signatures) {
    const description = session.call(call, 'describe_function', [name, file]);
    loaded.set(name, (signatures = new RubySignatures(name, description, call.compilation)));
  }
  return signatures;
}

const noSuchKey = (name: string, args: readonly Value[]): unknown =>
  args.some((argument) => argument instanceof LookupContext)
    ? new NotFound()
    : problem('ruby-error', `'${name}' threw :no_such_key, which only a Hiera backend may`);

const modernFunction = (name: string, file: string): PuppetFunction => ({
  name,
  promisedType: (call, args) => signaturesOf(call, name, file).promisedType(args),
  invoke(call, args, block) {
    const session = sessionOf(call);
    const signatures = signaturesOf(call, name, file);
    const chosen = signatures.dispatchesItself ? null : signatures.choose(call, args, block);
    const shared = args.map((argument) => session.share(argument));
    const result = session.run(call, 'call_function', [name, chosen, shared, block ?? null]);
    if (result === NO_SUCH_KEY) throw noSuchKey(name, args);
    const promised = chosen === null ? undefined : signatures.returnType(chosen);
    if (!promised || promised.isInstance(result)) return result;
    throw problem('return-type-mismatch', `The value returned from '${name}' ${describeMismatch(promised, result)}`);
  },
});

/** A module's function in either of Ruby's APIs. Ruby starts when it is first called. */
export function findRubyFunction(environment: Environment, name: string): PuppetFunction | undefined {
  const file = rubyFilesOf(environment).findFunction(name);
  return file && withShortcut(environment, file.path, (file.legacy ? legacyFunction : modernFunction)(name, file.path));
}
