import { newInstance, T, type Timestamp } from '@bunraku/values';
import { defineFunction, optional, signature } from '../runtime/define.ts';
import { warnDeprecated } from './logging.ts';

export const strftime = defineFunction('strftime', {
  doc: 'Formats a Timestamp, in UTC unless a zone is given, or a Timespan. With only a format, the present time.',
  signatures: [
    signature([T.timestamp, T.string, optional(T.string)], T.string, (_call, time, format, zone) =>
      time.format(format, zone),
    ),
    signature([T.timespan, T.string], T.string, (_call, span, format) => span.format(format)),
    signature([T.string, optional(T.string)], T.string, (call, format, zone) => {
      warnDeprecated(call, 'Calling strftime() without a Timestamp is deprecated');
      return (newInstance(T.timestamp, []) as Timestamp).format(format, zone);
    }),
  ],
});
