import { usageError } from '../shell/command.ts';

const USUAL = { limit: 50, wait: 20 };
const LARGEST = 1_000_000;

/** For the declarations of `run` and `rollout`. */
export const LIMIT_OPTIONS = {
  limit: { value: 'COUNT', doc: `How many nodes run at once; ${USUAL.limit} by default.` },
  wait: { value: 'SECONDS', doc: `How long an agent has to answer; ${USUAL.wait} by default.` },
} as const;

export function limitsOf(options: Record<keyof typeof USUAL, string | undefined>): {
  width: number;
  answerSeconds: number;
} {
  const read = (name: keyof typeof USUAL): number => {
    const number = Number(options[name] ?? USUAL[name]);
    if (Number.isInteger(number) && number > 0 && number <= LARGEST) return number;
    throw usageError(`--${name} must be a whole number from 1 to ${LARGEST}, not '${options[name]}'`);
  };
  return { width: read('limit'), answerSeconds: read('wait') };
}
