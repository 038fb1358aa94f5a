/** What Ruby is sent to render a template: only the variables that it names. */
import path from 'node:path';
import { Hash, problem, type Value } from '@bunraku/values';
import type { Call, CompilationView } from '../call.ts';
import { moduleFilePath } from '../functions/module-files.ts';
import { missingModuleHint } from '../loader/puppetfile.ts';
import { readErb, studyErb, type ErbSource } from './erb-source.ts';
import type { LargeValues } from './large-values.ts';
import { RecentMap } from './recent-map.ts';

const INLINE_BYTES = 2 ** 19;
const inlineTemplates = new RecentMap<ErbSource>(INLINE_BYTES);

/** `name` is `module/file`, or an absolute path. */
export function findErb({ compilation: { environment } }: Call, name: string): ErbSource {
  const file = moduleFilePath(environment, 'templates', name);
  if (file !== undefined && environment.files.isFile(file)) return environment.files.read(file, readErb)!;
  throw problem('missing-template', `Could not find template '${name}'`, {
    hint:
      file === undefined
        ? (missingModuleHint(environment, name.split('/')[0]) ?? "Name it as 'MODULE/FILE', with a module that exists.")
        : `There is no file ${path.normalize(file)}.`,
  });
}

export function inlineErb(text: string): ErbSource {
  let source = inlineTemplates.get(text);
  if (!source) inlineTemplates.set(text, (source = studyErb(undefined, text)), 0);
  return source;
}

/** A fact such as `ipaddress_eth0.100` is `@ipaddress_eth0_100` in a template. */
function renamedFacts({ facts }: CompilationView): Map<string, string> {
  const names = [...facts.keys()].filter((name): name is string => typeof name === 'string' && /\W/.test(name));
  return new Map(names.map((name) => [name.replaceAll(/\W/g, '_'), name]));
}

function variableFor({ compilation, scope }: Call, { factKeys }: ErbSource, name: string): Value {
  const value = scope.lookup(name);
  if (value === undefined) {
    const fact = compilation.state(renamedFacts).get(name);
    return (fact && compilation.topScope.lookup(fact)) ?? null;
  }
  if (name !== 'facts' || !factKeys || !(value instanceof Hash)) return value;
  return new Hash(factKeys.filter((key) => value.has(key)).map((key) => [key, value.get(key)!]));
}

/** The arguments of `PuppetShim::Template.render` that follow the scope. */
export function templateMessage(large: LargeValues, call: Call, source: ErbSource): Value[] {
  const { code, variables, scopeReads } = source;
  const read = scopeReads.length === 0 ? null : new Hash();
  for (const name of scopeReads) {
    const value = call.scope.lookup(name);
    if (value !== undefined) read!.set(name, large.share(value, code));
  }
  return [code, variables?.map((name) => large.share(variableFor(call, source, name), code)) ?? null, read];
}
