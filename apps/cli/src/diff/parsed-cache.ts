import os from 'node:os';
import path from 'node:path';

/** A comparison keeps what it parses here, since it writes nothing to the server's folders. */
export const parsedCodeCache = (): string =>
  path.resolve(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'bunraku/parsed');
