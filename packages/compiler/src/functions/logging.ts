import { LOG_LEVELS, problem, rubyString, stringify, T, warningDiagnostic } from '@bunraku/values';
import type { Call } from '../call.ts';
import { defineFunction, repeated, signature } from '../runtime/define.ts';
import { printedArgument } from './legacy-arguments.ts';

/** Once in a compile, and not at all with `strict = off`. */
export function warnDeprecated({ compilation, span }: Call, message: string): void {
  if (compilation.settings.strict === 'off') return;
  compilation.warnOnce(message, warningDiagnostic('deprecated', message, { at: span }));
}

const loggers = LOG_LEVELS.map((level) =>
  defineFunction(level, {
    doc: `Logs its arguments at the level \`${level}\` where the catalog is compiled. The compile goes on.`,
    signatures: [
      signature([repeated(T.any)], T.undef, ({ compilation, scope: { resource } }, values) => {
        compilation.log({
          level,
          message: values.map(stringify).join(' '),
          source: `Scope(${resource.type}[${resource.title}])`,
        });
        return null;
      }),
    ],
  }),
);

const fail = defineFunction('fail', {
  doc: 'Ends the compile, with its arguments as the error.',
  signatures: [
    signature([repeated(T.any)], T.undef, (_call, values) => {
      throw problem('failed', values.map((value) => rubyString(printedArgument(value))).join(' '));
    }),
  ],
});

export const loggingFunctions = [...loggers, fail];
