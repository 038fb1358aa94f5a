import { visible } from '../terminal/visible.ts';
import type { Arrow, Box, Picture } from '@bunraku/preview/graph';

const MAX_LINE_LENGTH = 60;
const MAX_LINES = 12;
const FRAME_COLOURS = ['#e8f0fb', '#e9f6ec', '#fdf3e1', '#f3eafa', '#e3f5f5', '#fbecef', '#f1f1e4'];

const ARROW_STYLES: Readonly<Record<Arrow['kind'], string>> = {
  before: '',
  notifies: 'color="#d9822b", style=dashed',
  contains: 'color="#616e7c", style=dotted, arrowhead=odot',
};

/** Graphviz reads backslashes and entities even inside quotes. */
const escaped = (text: string): string => visible(text).replaceAll(/["\\]/g, '\\$&').replaceAll('&', '&amp;');

function shortened(line: string): string {
  const characters = Array.from(line);
  if (characters.length <= MAX_LINE_LENGTH) return line;
  return [...characters.slice(0, MAX_LINE_LENGTH / 2), '…', ...characters.slice(1 - MAX_LINE_LENGTH / 2)].join('');
}

function boxAttributes({ lines, isContainer }: Box): string {
  const shown = lines.length > MAX_LINES ? lines.slice(0, MAX_LINES - 1) : lines;
  const rest = lines.length > MAX_LINES ? [`and ${lines.length - shown.length} more`] : [];
  const label = [...shown.map(shortened), ...rest].map((line) => `${escaped(line)}\\l`).join('');
  const tooltip = lines.map(escaped).join('\\n');
  return `label="${label}", tooltip="${tooltip}"${isContainer ? ', shape=folder, style=filled' : ''}`;
}

export function pictureAsDot(title: string, { boxes, arrows }: Picture): string {
  const ids = new Map(boxes.map((box, position) => [box, `n${position}`]));
  const boxesIn = (frame: string | undefined): string[] =>
    boxes.filter((box) => box.frame === frame).map((box) => `  ${ids.get(box)} [${boxAttributes(box)}];`);
  const frames = [...new Set(boxes.flatMap(({ frame }) => frame ?? []))].flatMap((frame, position) => [
    `  subgraph cluster${position} {`,
    `    label="${escaped(frame)}"; fillcolor="${FRAME_COLOURS[position % FRAME_COLOURS.length]}";`,
    ...boxesIn(frame).map((line) => `  ${line}`),
    '  }',
  ]);
  const isPlain = ({ kind, inCycle }: Arrow): boolean => kind === 'before' && !inCycle;
  const plain = new Set(arrows.filter(isPlain).map(({ from, to }) => `${ids.get(from)} ${ids.get(to)}`));
  const edges = arrows.flatMap((arrow) => {
    const [from, to] = [ids.get(arrow.from)!, ids.get(arrow.to)!];
    // Two classes often each have resources that come before the other's.
    if (isPlain(arrow) && plain.has(`${to} ${from}`)) return from < to ? `  ${from} -> ${to} [dir=both];` : [];
    const style = arrow.inCycle ? 'color="#d1242f", penwidth=2.5' : ARROW_STYLES[arrow.kind];
    return `  ${from} -> ${to}${style && ` [${style}]`};`;
  });
  // Graphviz sizes boxes without the viewer's fonts, and only a fixed-width one is the same width everywhere.
  return [
    `digraph "${escaped(title)}" {`,
    `  label="${escaped(title)}   (solid: before, dashed: refreshes, dotted: contains)"; labelloc=t; labeljust=l;`,
    '  graph [rankdir=LR, nodesep=0.15, ranksep=0.6, style="filled,rounded", pencolor="#c5ccd3", fontname=Courier];',
    '  node [shape=box, style="filled,rounded", fillcolor=white, color="#7b8794", fontname=Courier, fontsize=10, height=0.3];',
    '  edge [color="#52606d", arrowsize=0.7];',
    ...frames,
    ...boxesIn(undefined),
    ...edges,
    '}',
  ].join('\n');
}
