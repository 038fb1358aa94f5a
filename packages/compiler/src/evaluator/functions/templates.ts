import { parseTemplate } from '@bunraku/language';
import { Hash, problem, Source, T } from '@bunraku/values';
import type { Program, ScopedCall } from '../../assembly/program.ts';
import { findTemplate } from '../../functions/module-files.ts';
import { requireTree } from '../../loader/code-files.ts';
import { defineFunction, optional, signature } from '../../runtime/define.ts';
import { CompiledTemplate } from '../template.ts';

const ARGUMENTS = optional(T.hash(T.pattern('^\\w+$')));
const RESULT = T.variant(T.string, T.sensitive(T.string));
/** What Puppet calls the file of an inline template, in errors and in the resources that it declares. */
const INLINE_NAME = 'inlined-epp-text';
const MAX_INLINE_TEMPLATES = 1000;

const templatesByFile = (): WeakMap<object, CompiledTemplate> => new WeakMap();
const templatesByText = (): Map<string, CompiledTemplate> => new Map();

function loadTemplate(program: Program, name: string): CompiledTemplate {
  const { code } = program;
  const { environment } = code;
  const asWritten = name.endsWith('.epp') || (name.startsWith('/') && environment.files.isFile(name));
  const fullName = asWritten ? name : `${name}.epp`;
  const file = findTemplate(environment, fullName);
  if (file === undefined) throw problem('unknown-template', `Could not find template '${fullName}'`);
  const parsed = environment.files.read(file, code.readers.template)!;
  const known = code.shared(templatesByFile);
  let template = known.get(parsed);
  if (!template) known.set(parsed, (template = new CompiledTemplate(parsed, program)));
  return template;
}

function inlineTemplate(program: Program, text: string): CompiledTemplate {
  const known = program.code.shared(templatesByText);
  if (!known.has(text)) {
    if (known.size >= MAX_INLINE_TEMPLATES) known.clear();
    // Not through the cache on disk: the text may have a secret interpolated into it.
    const source = new Source(INLINE_NAME, text);
    known.set(text, new CompiledTemplate(requireTree(source, parseTemplate(source)), program));
  }
  return known.get(text)!;
}

export const templateFunctions = [
  defineFunction<ScopedCall>('epp', {
    doc: "Renders the EPP template `module/name`. It sees its arguments and the node's and top scope's variables.",
    signatures: [
      signature([T.string, ARGUMENTS], RESULT, (call, name, args = Hash.EMPTY) => {
        const { global, compilation } = call.scope;
        const template = loadTemplate(compilation.program, name);
        return global.inFrame(template.layout, global.own, undefined, () =>
          template.render(global, args, `Template '${name}'`),
        );
      }),
    ],
  }),
  defineFunction<ScopedCall>('inline_epp', {
    doc: "Renders EPP text. It sees its arguments and the caller's variables.",
    signatures: [
      signature([T.string, ARGUMENTS], RESULT, (call, text, args = Hash.EMPTY) => {
        const scope = call.scope;
        const template = inlineTemplate(scope.compilation.program, text);
        return scope.inFrame(template.layout, scope.frame, scope.captures, () =>
          template.render(scope, args, 'The inline template'),
        );
      }),
    ],
  }),
];
