import { html, type Html } from './html.ts';

export const formatCount = (count: number): string => count.toLocaleString('en');

export function formatSeconds(seconds: number): string {
  if (seconds === 0) return '0';
  if (seconds < 0.001) return '<1 ms';
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  return seconds < 600 ? `${Number(seconds.toFixed(1))} s` : `${Math.round(seconds / 60)} min`;
}

/** In UTC. */
export const formatTime = (time: number): string => new Date(time).toISOString().slice(0, 19).replace('T', ' ');

const AGE_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** How long ago, with the exact time on hover. */
export function age(time: number | null, now: number): Html {
  if (time === null) return html`<span class="quiet">never</span>`;
  const [unit, length] = AGE_UNITS.find(([, size]) => now - time >= size) ?? [];
  const words = length === undefined ? 'just now' : `${Math.floor((now - time) / length)} ${unit} ago`;
  return html`<time datetime="${new Date(time).toISOString()}" title="${formatTime(time)} UTC">${words}</time>`;
}
