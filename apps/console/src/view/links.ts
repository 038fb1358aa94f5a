export const BASE_PATH = '/console';

export type Query = Readonly<Record<string, string | number | undefined>>;

/** An address in the console. Names may hold any character. */
export function link(segments: readonly string[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]): [string, string][] =>
    value ? [[key, String(value)]] : [],
  );
  const search = new URLSearchParams(given).toString();
  const path = segments.map((segment) => encodeURIComponent(segment.toWellFormed())).join('/');
  return `${BASE_PATH}/${path}${search && `?${search}`}`;
}
