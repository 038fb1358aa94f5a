/** A message is a node's own word, so any field may be missing or of another type. */
import type { AgentCondition, AgentMessage, Leftover, OrderOutcome, RollbackResult } from '@bunraku/catalog';
import { fieldsOf, isFields, itemsOf, numberOf, textOf, type Fields } from '@bunraku/store/light';

const MAX_TEXT_LENGTH = 2000;
const MAX_ERRORS = 20;

const wordsOf = (value: unknown): string => (textOf(value) ?? '').slice(0, MAX_TEXT_LENGTH);
const countOf = (value: unknown): number => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);
const oneOf = <Word>(value: unknown, ...words: [Word, ...Word[]]): Word =>
  words.find((word) => word === value) ?? words[0];

const undoneRunOf = ({ run, transaction_uuid: uuid, complete }: Fields): NonNullable<AgentCondition['rolledBack']> => ({
  run: countOf(run) || null,
  transaction_uuid: wordsOf(uuid) || null,
  complete: complete === true,
});

const leftoverOf = ({ resource, outcome, reason }: Fields): Leftover => ({
  resource: wordsOf(resource),
  outcome: oneOf(outcome, 'failed', 'ran', 'irreversible', 'kept'),
  reason: wordsOf(reason),
});

const resultOf = (result: Fields): RollbackResult => ({
  ...undoneRunOf(result),
  restored: countOf(result.restored),
  left: itemsOf(result.left).map(fieldsOf).map(leftoverOf),
});

function outcomeOf(given: Fields): OrderOutcome {
  const { kind } = given;
  if (kind === 'rolled-back') return { kind, results: itemsOf(given.results).map(fieldsOf).map(resultOf) };
  if (kind !== 'ran') return { kind: oneOf(kind, 'error', 'disabled'), reason: wordsOf(given.reason) };
  return {
    kind,
    status: oneOf(given.status, 'failed', 'changed', 'unchanged'),
    noop: given.noop === true,
    lacksCatalog: given.lacksCatalog === true,
    changed: countOf(given.changed),
    pending: countOf(given.pending),
    failed: countOf(given.failed),
    seconds: numberOf(given.seconds) ?? 0,
    errors: itemsOf(given.errors).slice(0, MAX_ERRORS).map(wordsOf),
  };
}

export function readAgentMessage({ condition, listens, order }: Fields): AgentMessage {
  const { disabled, held, rolledBack } = fieldsOf(condition);
  const { id, outcome } = fieldsOf(order);
  return {
    condition: {
      disabled: typeof disabled === 'string' ? wordsOf(disabled) : null,
      held: countOf(held),
      rolledBack: isFields(rolledBack) ? undoneRunOf(rolledBack) : null,
    },
    listens: listens === true,
    order: isFields(order)
      ? { id: wordsOf(id), outcome: isFields(outcome) ? outcomeOf(outcome) : undefined }
      : undefined,
  };
}
