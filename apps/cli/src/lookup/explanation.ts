/** The steps of a lookup, for people and for programs. */
import type { TraceStep } from '@bunraku/compiler/lookup';
import { formatPlace, Hash, printLiteral, type Value } from '@bunraku/values';
import type { Paint } from '../terminal/output.ts';

const INDENTS = { key: 0, layer: 1, source: 2, note: 2 };
const OUTCOMES = { 'no-file': 'no such file', 'no-key': 'no such key' };

function describe(step: TraceStep, paint: Paint): string {
  switch (step.kind) {
    case 'key':
      return `Looking up ${paint('bold', step.key)}, merge ${step.merge}${step.mergeFromOptions ? ' (from lookup_options)' : ''}`;
    case 'layer':
      return `In ${step.name} (${step.config})`;
    case 'note':
      return paint('dim', step.text);
    default: {
      const pattern = step.pattern && !step.location.endsWith(step.pattern) ? ` (from ${step.pattern})` : '';
      const where = `${step.level}: ${step.place ? formatPlace(step.place) : step.location}${pattern}`;
      if (step.outcome !== 'found') return paint('dim', `${where}: ${OUTCOMES[step.outcome]}`);
      return `${where}: ${paint('green', 'found')} ${printLiteral(step.value ?? null)}`;
    }
  }
}

export function explanationText(steps: readonly TraceStep[], result: Value | undefined, paint: Paint): string {
  const lines = steps.map((step) => '  '.repeat(step.depth * 3 + INDENTS[step.kind]) + describe(step, paint));
  return [...lines, result === undefined ? 'No value was found' : `Result: ${printLiteral(result)}`].join('\n');
}

function stepData(step: TraceStep): Hash {
  const { kind, depth } = step;
  if (kind === 'key') return Hash.of({ kind, depth, key: step.key, merge: step.merge });
  if (kind === 'layer') return Hash.of({ kind, depth, name: step.name, config: step.config });
  if (kind === 'note') return Hash.of({ kind, depth, text: step.text });
  const { level, location, pattern, outcome, value, place } = step;
  return Hash.of({ kind, depth, level, location, pattern, outcome, line: place?.line, value });
}

export function explanationData(steps: readonly TraceStep[], result: Value | undefined): Hash {
  return Hash.of({ found: result !== undefined, value: result, steps: steps.map(stepData) });
}
