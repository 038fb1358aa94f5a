import { T } from '@bunraku/values';
import { Break, Next, Return } from '../../runtime/control-flow.ts';
import { defineFunction, optional, signature } from '../../runtime/define.ts';

export const jumpFunctions = [
  defineFunction('break', {
    doc: 'Ends the innermost iteration.',
    signatures: [
      signature([], T.undef, ({ span }) => {
        throw new Break(null, span);
      }),
    ],
  }),
  defineFunction('next', {
    doc: 'Ends the innermost block, function, class or defined type, with a value for its caller.',
    signatures: [
      signature([optional(T.any)], T.undef, ({ span }, value = null) => {
        throw new Next(value, span);
      }),
    ],
  }),
  defineFunction('return', {
    doc: 'Ends the enclosing function, class or defined type, also from inside a block.',
    signatures: [
      signature([optional(T.any)], T.undef, ({ span }, value = null) => {
        throw new Return(value, span);
      }),
    ],
  }),
];
