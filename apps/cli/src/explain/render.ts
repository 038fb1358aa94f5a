import { formatPlace, type Place } from '@bunraku/values';
import type { ChainStep, Explanation, Neighbour, Parameter, Shortener } from '@bunraku/preview/explain';
import { CAUSES, ORIGINS, REALIZERS, reasonOf } from '@bunraku/preview/words';
import { counted, table, type Paint } from '../terminal/output.ts';
import { visible } from '../terminal/visible.ts';

/** JSON always has the whole value. */
const MAX_VALUE_LENGTH = 48;

/** The last cell is a place. */
type Row = readonly [...cells: string[], place: Place | undefined];

function chainRows(step: ChainStep, depth: number): Row[] {
  const name = `${depth === 0 ? '' : `${'  '.repeat(depth - 1)}└ `}${step.resource}`;
  const exporter = step.exporter ?? (step.exported ? 'this node' : undefined);
  const rows: Row[] = [[name, exporter === undefined ? CAUSES[step.cause] : `exported by ${exporter}`, step.place]];
  if (step.realizedBy) rows.push(['', `realized by ${REALIZERS[step.realizedBy]}`, step.realizedAt]);
  return rows;
}

function parameterRows({ name, value = '', origin, places: [first, ...merged] }: Parameter): Row[] {
  const characters = Array.from(visible(value));
  const shown = characters.length > MAX_VALUE_LENGTH ? [...characters.slice(0, MAX_VALUE_LENGTH - 1), '…'] : characters;
  return [
    [name, shown.join(''), ORIGINS[origin], first],
    ...merged.map((place): Row => ['', '', 'merged with', place]),
  ];
}

function queryRows({ query, place, rows, foundIn }: Explanation['queries'][number]): Row[] {
  const found = foundIn.length > 0 ? `, seen in ${foundIn.join(', ')}` : '';
  return [[query.trim().replaceAll(/\s*\n\s*/g, ' '), `${counted(rows, 'row')}${found}`, place]];
}

const neighbourRows = (neighbours: readonly Neighbour[], refreshNote: string): Row[] =>
  neighbours.map((neighbour) => {
    const { resource, refresh, through, place } = neighbour;
    return [resource, refresh ? refreshNote : '', through ? `as part of ${through}` : '', reasonOf(neighbour), place];
  });

/** Without the columns that are empty throughout. */
function tableOf(rows: readonly Row[], shorten: Shortener): string {
  const texts = rows.map((row) =>
    row.map((cell = '') =>
      visible(typeof cell === 'string' ? cell : formatPlace({ ...shorten(cell), column: undefined })),
    ),
  );
  const isUsed = (_cell: string, column: number): boolean => texts.some((row) => row[column]);
  return table(texts.map((row) => row.filter(isUsed))).replaceAll(/^/gm, '  ');
}

function verdict({ resource, node, environment, status }: Explanation, paint: Paint): string {
  const [name, catalog] = [paint('bold', visible(resource)), `the catalog of ${visible(node)} (${environment})`];
  if (status === 'in-catalog') return `${name} is in ${catalog}.`;
  const reason = status === 'virtual' ? 'is virtual, and nothing realizes it' : 'is only exported, for other nodes';
  return `${name} is not in ${catalog}: it ${reason}.`;
}

function ownExportNotes({ chain }: Explanation): string[] {
  return chain
    .filter(({ exported, realizedBy }) => exported && realizedBy === 'collector')
    .map(({ resource }) =>
      [
        `This node exports ${visible(resource)} and also applies it, because a plain <| |> matches it and`,
        "realize_own_exports is on. If it is meant only for other nodes, narrow the collector's query or turn that off.",
      ].join('\n'),
    );
}

export function explanationAsText(explanation: Explanation, shorten: Shortener, paint: Paint): string {
  const { chain, parameters, queries, waitsFor, comesBefore } = explanation;
  const sections = {
    'Comes from': chain.flatMap(chainRows),
    Parameters: parameters.flatMap(parameterRows),
    Queries: queries.flatMap(queryRows),
    'Waits for': neighbourRows(waitsFor, 'which refreshes it'),
    'Comes before': neighbourRows(comesBefore, 'and refreshes it'),
  };
  const shown = Object.entries(sections)
    .filter(([, rows]) => rows.length > 0)
    .map(([heading, rows]) => `${paint('bold', heading)}\n${tableOf(rows, shorten)}`);
  const notes = ownExportNotes(explanation).map((note) => paint('yellow', note));
  return [verdict(explanation, paint), ...shown, ...notes].join('\n\n');
}
