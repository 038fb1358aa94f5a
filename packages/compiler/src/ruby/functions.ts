import { describeMismatch, identityOf, problem, type Value } from '@bunraku/values';
import type { Call, PuppetFunction } from '../call.ts';
import { LookupContext, NotFound } from '../hiera/lookup-context.ts';
import type { Environment } from '../loader/environment.ts';
import type { CodeSource } from './code-source.ts';
import { asLegacyArgument, NO_SUCH_KEY } from './crossing.ts';
import { functionSource } from './function-source.ts';
import { rubyFilesOf } from './ruby-files.ts';
import { sessionOf } from './session.ts';
import { RubySignatures } from './signatures.ts';
import { withShortcut } from './stdlib-shortcuts.ts';

const legacyFunction = (name: string, code: CodeSource): PuppetFunction => ({
  name,
  invoke(call, args) {
    const session = sessionOf(call);
    const given = session.frozen.substitute(args, code.writesYaml) as readonly Value[];
    return session.run(call, 'call_legacy_function', [code, given.map(asLegacyArgument)]);
  },
});

const noSuchKey = (name: string, args: readonly Value[]): unknown =>
  args.some((argument) => argument instanceof LookupContext)
    ? new NotFound()
    : problem('ruby-error', `'${name}' threw :no_such_key, which only a Hiera backend may`);

function modernFunction(name: string, code: CodeSource): PuppetFunction {
  let parsed: { readonly from: string; readonly signatures: RubySignatures } | undefined;

  // Each compile asks again, since a file may compute its signatures as it loads.
  function signaturesIn(call: Call): RubySignatures {
    const session = sessionOf(call);
    const known = session.signatures.get(name);
    if (known) return known;
    const description = session.run(call, 'describe_function', [code]);
    const from = identityOf(description);
    if (parsed?.from !== from) parsed = { from, signatures: new RubySignatures(name, description, call.compilation) };
    session.signatures.set(name, parsed.signatures);
    return parsed.signatures;
  }

  return {
    name,
    promisedType: (call, args) => signaturesIn(call).promisedType(args),
    invoke(call, args, block) {
      const session = sessionOf(call);
      const signatures = signaturesIn(call);
      const chosen = signatures.dispatchesItself ? null : signatures.choose(call, args, block);
      const shared = args.map((argument) => session.large.share(argument, code));
      const result = session.run(call, 'call_function', [code, chosen, shared, block ?? null], args);
      if (result === NO_SUCH_KEY) throw noSuchKey(name, args);
      const promised = chosen === null ? undefined : signatures.returnType(chosen);
      if (!promised || promised.isInstance(result)) return result;
      throw problem('return-type-mismatch', `The value returned from '${name}' ${describeMismatch(promised, result)}`);
    },
  };
}

/** A module's function in either of Ruby's APIs. Ruby starts when it is first called. */
export function findRubyFunction(environment: Environment, name: string): PuppetFunction | undefined {
  const file = rubyFilesOf(environment).findFunction(name);
  if (!file) return undefined;
  const code = functionSource(environment, file.path);
  return withShortcut(environment, code, (file.legacy ? legacyFunction : modernFunction)(name, code));
}
