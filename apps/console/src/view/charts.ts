/** Charts as inline SVG. Positions are percentages, so a chart fills any width while its text keeps its size. */
import { formatTime } from './format.ts';
import { html, wrappable, type Html } from './html.ts';

export interface Series<Point> {
  readonly label: string;
  /** A class in the style sheet. */
  readonly colour: string;
  value(point: Point): number;
}

export interface TimeChart<Point> {
  readonly title: string;
  /** The last is always drawn, and the others only if they ever leave zero. */
  readonly series: readonly Series<Point>[];
  /** For counts, whose axis has no fractions. */
  readonly whole?: boolean;
  readonly format: (value: number) => string;
}

const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

/** The smallest round number whose double is at least `highest`. */
function gridStep(highest: number, whole: boolean): number {
  const half = Math.max(highest / 2, whole ? 1 : 0.001);
  const power = 10 ** Math.floor(Math.log10(half));
  return power * [1, 2, 3, 4, 5, 6, 8, 10].find((factor) => factor * power >= half)!;
}

/** `points` are oldest first, and there is at least one. */
export function timeChart<Point extends { receivedAt: number }>(
  points: readonly Point[],
  hrefOf: (point: Point) => string,
  { title, series, whole = false, format }: TimeChart<Point>,
): Html {
  const [start, end] = [points[0]!.receivedAt, points.at(-1)!.receivedAt];
  const step = gridStep(Math.max(...series.flatMap((line) => points.map((point) => line.value(point)))), whole);
  const x = (point: Point): string => percent(end === start ? 0.5 : (point.receivedAt - start) / (end - start));
  const y = (value: number): string => percent(1 - Math.max(0, value) / (2 * step));

  const grid = [0, step, 2 * step].map(
    (value) =>
      html`<line class="grid" x2="100%" y1="${y(value)}" y2="${y(value)}" />
        <text x="-8" y="${y(value)}" dy="4" text-anchor="end">${format(value)}</text>`,
  );
  const draw = (line: Series<Point>): Html => {
    const at = (point: Point): string => y(line.value(point));
    const segments = points.slice(1).map((to, index) => {
      const from = points[index]!;
      return html`<line x1="${x(from)}" y1="${at(from)}" x2="${x(to)}" y2="${at(to)}" />`;
    });
    const dots = points.map((point) => {
      const tip = html`<title>${line.label}: ${format(line.value(point))} at ${formatTime(point.receivedAt)}</title>`;
      return html`<a href="${hrefOf(point)}" tabindex="-1"
        ><circle cx="${x(point)}" cy="${at(point)}" r="2.5">${tip}</circle></a
      >`;
    });
    return html`<g class="series ${line.colour}">${segments}${dots}</g>`;
  };
  // A red line along zero would look like a failure.
  const drawn = series.filter(
    (line, index) => index === series.length - 1 || points.some((point) => line.value(point)),
  );
  const legend = series.length > 1 && series.map((line) => html`<span class="key ${line.colour}">${line.label}</span>`);
  const label = (time: number): string => formatTime(time).slice(5, 16);
  return html`<figure class="card chart">
    <figcaption>${title}${legend}</figcaption>
    <svg role="img" aria-label="${title}">
      ${grid}${drawn.map(draw)}
      <text y="100%" dy="20">${label(start)}</text>
      <text x="100%" y="100%" dy="20" text-anchor="end">${label(end)} UTC</text>
    </svg>
  </figure>`;
}

const MAX_BARS = 12;

/** `entries` are largest first. */
export function bars(
  title: string,
  entries: readonly (readonly [name: string, size: number])[],
  format: (size: number) => string,
): Html {
  if (entries.length === 0) return html``;
  const rest = entries.slice(MAX_BARS).reduce((sum, [, size]) => sum + size, 0);
  const shown = entries.length > MAX_BARS ? [...entries.slice(0, MAX_BARS), ['others', rest] as const] : entries;
  const largest = Math.max(...shown.map(([, size]) => size));
  const rows = shown.map(
    ([name, size]) =>
      html`<span>${wrappable(name)}</span>
        <svg aria-hidden="true">
          <rect width="${percent(Math.max(0.005, size / largest))}" height="100%" rx="2" />
        </svg>
        <span class="number quiet">${format(size)}</span>`,
  );
  return html`<figure class="card">
    <figcaption>${title}</figcaption>
    <div class="bars">${rows}</div>
  </figure>`;
}
