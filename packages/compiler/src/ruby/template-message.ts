/** What Ruby is sent to render a template: its text once, and then only the variables that it names. */
import path from 'node:path';
import { Tagged } from '@bunraku/ruby';
import { DiagnosticError, Hash, problem, type Value } from '@bunraku/values';
import { RESERVED_VARIABLES } from '../assembly/scope.ts';
import type { Call, CompilationView } from '../call.ts';
import { moduleFilePath } from '../functions/module-files.ts';
import { missingModuleHint } from '../loader/puppetfile.ts';
import { readErb, studyErb, type ErbSource } from './erb-source.ts';
import type { Child } from './host.ts';
import type { Session } from './session.ts';

/** Edits, and inline templates built from facts, would otherwise grow the child without end. */
const MAX_KEPT_TEMPLATES = 4000;

/** The templates that a child has compiled. */
class SentTemplates {
  readonly ids = new Map<ErbSource, number>();
  readonly inline = new Map<string, ErbSource>();

  /** True when the child must forget its templates too. */
  trim(): boolean {
    if (this.ids.size <= MAX_KEPT_TEMPLATES) return false;
    this.ids.clear();
    this.inline.clear();
    return true;
  }
}

const createSentTemplates = (): SentTemplates => new SentTemplates();

export const sentTemplatesOf = (child: Child): SentTemplates => child.remembered(createSentTemplates);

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

export function inlineErb(child: Child, text: string): ErbSource {
  const { inline } = sentTemplatesOf(child);
  let source = inline.get(text);
  if (!source) inline.set(text, (source = studyErb(undefined, text)));
  return source;
}

/** A fact such as `ipaddress_eth0.100` is `@ipaddress_eth0_100` in a template. */
function renamedFacts({ facts }: CompilationView): Map<string, string> {
  const names = [...facts.keys()].filter((name): name is string => typeof name === 'string' && /\W/.test(name));
  return new Map(names.map((name) => [name.replaceAll(/\W/g, '_'), name]));
}

function variableFor(session: Session, { compilation, scope }: Call, { factKeys }: ErbSource, name: string): Value {
  const value = scope.lookup(name);
  if (value === undefined) {
    const fact = compilation.state(renamedFacts).get(name);
    return (fact && compilation.topScope.lookup(fact)) ?? null;
  }
  if (name !== 'facts' || !factKeys || !(value instanceof Hash)) return session.share(value);
  return new Hash(factKeys.filter((key) => value.has(key)).map((key) => [key, value.get(key)!]));
}

function scopeReadsFor(session: Session, { scope }: Call, { scopeReads }: ErbSource): Hash | null {
  if (scopeReads.length === 0) return null;
  const found = new Hash();
  for (const name of scopeReads) {
    const value = scope.lookup(name);
    if (value !== undefined) found.set(name, session.share(value));
  }
  return found;
}

/** The top scope's variables that Ruby lacks, and then those that this scope adds or hides. */
export function allVariables(session: Session, { scope }: Call): Value {
  const { compilation, sharedTopVariables } = session;
  const newAtTop = new Hash();
  const local = new Hash();
  for (const [name, value] of scope.visibleVariables()) {
    if (sharedTopVariables.get(name) === value) continue;
    if (compilation.topScope.lookup(name) === value) {
      sharedTopVariables.set(name, value);
      newAtTop.set(name, session.share(value));
    } else {
      local.set(name, value);
    }
  }
  return [newAtTop, local];
}

function inputsOf(session: Session, call: Call, source: ErbSource): Value[] {
  const values = source.variables?.map((name) => variableFor(session, call, source, name)) ?? null;
  return [values, scopeReadsFor(session, call, source)];
}

/** A template that is only mentioned may be missing or unreadable, which matters only if it is rendered. */
function readableErb(call: Call, name: string): ErbSource | undefined {
  try {
    return findErb(call, name);
  } catch (error) {
    if (error instanceof DiagnosticError) return undefined;
    throw error;
  }
}

/** Answers that spare a round trip each: the fields of `PuppetShim::Foreseen`. */
function foreseenFor(
  session: Session,
  call: Call,
  { scopeWrites, listsScope, nested }: ErbSource,
): Value[] | undefined {
  if (scopeWrites.length === 0 && !listsScope && nested.length === 0) return undefined;
  const { ids } = sentTemplatesOf(session.child);
  const templates = new Hash();
  for (const name of nested) {
    const source = readableErb(call, name);
    const id = source && ids.get(source);
    if (id !== undefined) templates.set(name, [id, null, ...inputsOf(session, call, source!)]);
  }
  const unset = scopeWrites.filter((name) => !RESERVED_VARIABLES.has(name) && call.scope.lookup(name) === undefined);
  return [unset, templates, listsScope ? allVariables(session, call) : null];
}

/** The arguments of `PuppetShim::Template.render` that follow the scope. */
export function templateMessage(session: Session, call: Call, source: ErbSource): Value[] {
  const { ids } = sentTemplatesOf(session.child);
  const isNew = !ids.has(source);
  if (isNew) ids.set(source, ids.size);
  const inputs = inputsOf(session, call, source);
  const foreseen = foreseenFor(session, call, source);
  return [
    ids.get(source)!,
    isNew ? [source.file ?? null, source.text, source.variables ?? null, source.mutates] : null,
    ...inputs,
    // Being more than plain data, it also keeps the result from being used again.
    foreseen ? new Tagged('foreseen', foreseen) : null,
  ];
}
