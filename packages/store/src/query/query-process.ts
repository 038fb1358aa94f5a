/** Answers one query at a time. It is a process because nothing else can stop SQLite in the middle of a statement. */
import { DiagnosticError, toJson } from '@bunraku/values';
import { StoreFailure } from '../database/failure.ts';
import { answer, connectTo, type Heading } from './answer.ts';
import type { Connection } from './dialects/dialect.ts';
import { fromJson } from './dialects/jsonb.ts';
import type { Order, Piece, Task } from './messages.ts';

let connection: Connection | undefined;
let pieces: AsyncGenerator<Piece>;

async function* piecesOf({ location, request, seconds, pretty }: Task): AsyncGenerator<Piece> {
  const parts = answer((connection ??= await connectTo(location)), request, seconds);
  let heading: Heading = {};
  for (let first = true, last = false; !last;) {
    const { value, done = false } = await parts.next();
    if (!Array.isArray(value)) {
      heading = value;
      continue;
    }
    const rows = pretty && !request.arraysOnly ? value.map((row) => toJson(fromJson(row), { pretty })) : value;
    const opening = first ? '[' : rows.length > 0 ? ',\n' : '';
    [first, last] = [false, done];
    yield { ...heading, text: `${opening}${rows.join(',\n')}${last ? ']' : ''}`, last };
  }
}

// Unhandled, it would open Node's debugger to every local user.
process.on('SIGUSR1', () => {});
process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => {
  if (order !== 'more') pieces = piecesOf(order);
  pieces.next().then(
    ({ value }) => process.send!(value),
    (error) =>
      process.send!({ failure: (error instanceof DiagnosticError ? error : new StoreFailure(error)).diagnostic }),
  );
});
process.send!('started');
