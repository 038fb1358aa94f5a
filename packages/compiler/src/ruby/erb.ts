import { T } from '@bunraku/values';
import type { Call } from '../call.ts';
import { defineFunction, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import type { ErbSource } from './erb-source.ts';
import { sessionOf } from './session.ts';
import { findErb, inlineErb, templateMessage } from './template-message.ts';

function render(call: Call, source: ErbSource): string {
  // Text with no tag needs no Ruby.
  if (!source.code.text.includes('<%')) return source.code.text;
  const session = sessionOf(call);
  return session.run(call, 'render', templateMessage(session.large, call, source)) as string;
}

const renderInline = (call: Call, text: string): string => (text.includes('<%') ? render(call, inlineErb(text)) : text);

export const erbFunctions: readonly BuiltinFunction[] = [
  defineFunction('template', {
    doc: 'Renders ERB templates, each named as `module/file` or by an absolute path, and joins the results. Needs Ruby.',
    signatures: [
      signature([T.string, repeated(T.string)], T.string, (call, first, rest) =>
        [first, ...rest].map((name) => render(call, findErb(call, name))).join(''),
      ),
    ],
  }),
  defineFunction('inline_template', {
    doc: 'Renders strings as ERB templates and joins the results. Needs Ruby.',
    signatures: [
      // Puppet takes undef for an empty template.
      signature([T.optional(T.string), repeated(T.optional(T.string))], T.string, (call, first, rest) =>
        [first, ...rest].map((text) => renderInline(call, text ?? '')).join(''),
      ),
    ],
  }),
];
