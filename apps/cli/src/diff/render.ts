import type { Change, ValueChange } from '@bunraku/preview/compare';
import { formatPlace, renderDiagnostic } from '@bunraku/values';
import { counted, wrap, type Paint } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';
import type { FleetDiff } from '@bunraku/preview/diff';

/** JSON always names every node. */
const MAX_NAMED_NODES = 200;
const MARKS = { added: '+', removed: '-', changed: '~' } as const;
const ARROWS = { before: '->', notifies: '~>', contains: 'contains' } as const;
const COLOURS = { '+': 'green', '-': 'red', '~': 'yellow', '!': 'cyan' } as const;

/** The mark is in the first column, as in a unified diff, so that Markdown viewers colour it too. */
function valueLines({ name, before, after, patch, hidden }: ValueChange, isNew: boolean): string[] {
  if (hidden) return [`    ${name}: ${isNew ? '[redacted]' : 'changed [redacted]'}`];
  if (patch)
    return [
      `    ${name}:`,
      ...patch.map((line) => (/^[-+ ]/.test(line) ? `${line[0]}     ${line.slice(1)}` : `      ${line}`)),
    ];
  return [
    ...(before === undefined ? [] : [`-   ${name} => ${before}`]),
    ...(after === undefined ? [] : [`+   ${name} => ${after}`]),
  ];
}

function changeLines(change: Change): string[] {
  if (change.subject === 'refresh') return [`! ${change.resource} would be refreshed by ${change.cause}`];
  if (change.subject === 'cycle') return [`! The run would fail on a new cycle: ${change.path.join(' => ')}`];
  const mark = MARKS[change.action];
  if (change.subject === 'relationship')
    return [`${mark} ${change.source} ${ARROWS[change.relation]} ${change.target}`];
  const place = change.file === undefined ? '' : `  (${formatPlace(change)})`;
  const heading = `${mark} ${change.exported ? '@@' : ''}${change.resource}${place}`;
  return [heading, ...change.values.flatMap((value) => valueLines(value, change.action === 'added'))];
}

const linesOf = (changes: readonly Change[]): string[] => changes.flatMap(changeLines).map(visible);

function nodeList(nodes: readonly string[]): string {
  const more = nodes.length > MAX_NAMED_NODES ? ` and ${nodes.length - MAX_NAMED_NODES} more` : '';
  return visible(nodes.slice(0, MAX_NAMED_NODES).join(', ')) + more;
}

function totals({ changed, unchanged, failed, uncompared }: FleetDiff): string {
  const all = counted(changed.length + unchanged.length + failed.length, 'node');
  const gap = uncompared.length === 0 ? '' : `; not compared: ${uncompared.join(', ')}`;
  return `${all}: ${changed.length} changed, ${unchanged.length} unchanged, ${failed.length} failed${gap}`;
}

const failureTitle = ({ nodes, side }: FleetDiff['failures'][number]): string =>
  `${counted(nodes.length, 'node')} failed${side === undefined ? '' : ` in ${side}`}`;

/** The failures, for standard error. */
export function failureMessages({ failures, uncompared }: FleetDiff): string[] {
  const gap = [
    `The sides' Puppetfiles differ in what is not installed for each (${uncompared.join(', ')}), so the comparison is incomplete.`,
    'Remove or reinstall the copies that are out of date, or deploy both as environments and compare those.',
  ];
  return [
    ...failures.map(
      (failure) => `${failureTitle(failure)}: ${nodeList(failure.nodes)}\n${renderDiagnostic(failure.diagnostic)}`,
    ),
    ...(uncompared.length > 0 ? [gap.join('\n')] : []),
  ];
}

export function diffAsText(diff: FleetDiff, paint: Paint): string {
  const coloured = (line: string): string => {
    const colour = COLOURS[line[0] as keyof typeof COLOURS] as (typeof COLOURS)['+'] | undefined;
    return colour ? paint(colour, line) : line;
  };
  const groups = diff.groups.map(({ nodes, changes }) => {
    const heading = wrap(`${counted(nodes.length, 'node')}: ${nodeList(nodes)}`).join('\n  ');
    return [paint('bold', heading), ...linesOf(changes).map(coloured)].join('\n');
  });
  return [`From ${diff.from} to ${diff.to}`, ...groups, totals(diff)].join('\n\n');
}

/** A fence longer than any run of backticks inside, so that a file's content cannot end it. */
function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

const escaped = (text: string): string => text.replaceAll(/[\\`*_[\]<>&|#~@]/g, '\\$&');

export function diffAsMarkdown(diff: FleetDiff): string {
  return [
    `## From ${escaped(diff.from)} to ${escaped(diff.to)}`,
    totals(diff),
    ...diff.failures.flatMap((failure) => [
      `### ${escaped(failureTitle(failure))}`,
      escaped(nodeList(failure.nodes)),
      fenced('text', renderDiagnostic(failure.diagnostic)),
    ]),
    ...diff.groups.flatMap(({ nodes, changes }) => [
      `### ${counted(nodes.length, 'node')}`,
      escaped(nodeList(nodes)),
      fenced('diff', linesOf(changes).join('\n')),
    ]),
  ].join('\n\n');
}

export function diffAsJson(diff: FleetDiff): string {
  const failures = diff.failures.map(({ nodes, side, diagnostic: { code, message, place } }) => {
    return { nodes, side, code, message, file: place?.file, line: place?.line, column: place?.column };
  });
  return JSON.stringify({ ...diff, failures }, undefined, 2);
}
