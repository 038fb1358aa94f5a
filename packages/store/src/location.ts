import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';

export type StoreLocation =
  | { readonly kind: 'sqlite'; readonly file: string }
  | { readonly kind: 'postgres'; readonly url: string };

/** Reads the `database` setting: a `postgres://` URL, or a path with or without `sqlite:`. */
export function parseLocation(database: string): StoreLocation {
  const [, scheme] = /^([a-z][\w+]*):\/\//i.exec(database) ?? [];
  if (scheme === 'postgres' || scheme === 'postgresql') return { kind: 'postgres', url: database };
  const file = database.replace(/^sqlite:(\/\/)?/, '');
  if (file !== '' && (scheme === undefined || scheme === 'sqlite')) return { kind: 'sqlite', file: path.resolve(file) };
  throw problem(
    'bad-database',
    `${scheme === undefined ? 'An empty path' : `${scheme}://`} is not a supported database`,
    {
      hint: 'Give the path of an SQLite file, or a postgres:// URL.',
    },
  );
}

/** For messages; it leaves out the user and password. */
export const describeLocation = (location: StoreLocation): string =>
  location.kind === 'sqlite' ? location.file : location.url.replace(/\/\/.*@/, '//').replace(/\?.*/, '');

/** False only for an SQLite file that nothing has made yet. A file that may not be read is an error, not an absence. */
export function storeExists(database: string): boolean {
  const location = parseLocation(database);
  return location.kind === 'postgres' || fs.statSync(location.file, { throwIfNoEntry: false }) !== undefined;
}
