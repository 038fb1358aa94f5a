import { Binary, T, type Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { defineFunction, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import type { ErbSource } from './erb-source.ts';
import { sessionOf } from './session.ts';
import { findErb, inlineErb, templateMessage } from './template-message.ts';

function render(call: Call, source: ErbSource): Value {
  // Text with no tag needs no Ruby.
  if (!source.text.includes('<%')) return source.text;
  const session = sessionOf(call);
  session.connect(source.file ?? 'inline_template');
  return session.run(call, 'render', templateMessage(session, call, source));
}

function renderInline(call: Call, text: string): Value {
  if (!text.includes('<%')) return text;
  return render(call, inlineErb(sessionOf(call).connect('inline_template'), text));
}

/** Output that is not UTF-8 arrives as a Binary, and makes the whole one. */
function concatenate(outputs: readonly Value[]): Value {
  if (!outputs.some((output) => output instanceof Binary)) return (outputs as string[]).join('');
  const parts = outputs.map((output) => (output instanceof Binary ? output.bytes : Buffer.from(output as string)));
  return new Binary(Buffer.concat(parts));
}

export const erbFunctions: readonly BuiltinFunction[] = [
  defineFunction('template', {
    doc: 'Renders ERB templates, each named as `module/file` or by an absolute path, and joins the results. Needs Ruby.',
    signatures: [
      signature([T.string, repeated(T.string)], T.string, (call, first, rest) =>
        concatenate([first, ...rest].map((name) => render(call, findErb(call, name)))),
      ),
    ],
  }),
  defineFunction('inline_template', {
    doc: 'Renders strings as ERB templates and joins the results. Needs Ruby.',
    signatures: [
      // Puppet takes undef for an empty template.
      signature([T.optional(T.string), repeated(T.optional(T.string))], T.string, (call, first, rest) =>
        concatenate([first, ...rest].map((text) => renderInline(call, text ?? ''))),
      ),
    ],
  }),
];
