import { builtinType, newInstance, T, type DataType, type Timespan, type Timestamp } from '@bunraku/values';
import { defineFunction, optional, signature } from './define.ts';
import { warnDeprecated } from './logging.ts';

const TIMESTAMP = builtinType('Timestamp') as DataType<Timestamp>;
const TIMESPAN = builtinType('Timespan') as DataType<Timespan>;

export const strftime = defineFunction('strftime', {
  doc: 'Formats a Timestamp, in UTC unless a zone is given, or a Timespan. With only a format, the present time.',
  signatures: [
    signature([TIMESTAMP, T.string, optional(T.string)], T.string, (_call, time, format, zone) =>
      time.format(format, zone),
    ),
    signature([TIMESPAN, T.string], T.string, (_call, span, format) => span.format(format)),
    signature([T.string, optional(T.string)], T.string, (call, format, zone) => {
      warnDeprecated(call, 'Calling strftime() without a Timestamp is deprecated');
      return (newInstance(TIMESTAMP, []) as Timestamp).format(format, zone);
    }),
  ],
});
