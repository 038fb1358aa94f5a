import fs from 'node:fs';
import path from 'node:path';
import { messageOf, parseJson, readSource, toJson, type Value } from '@bunraku/values';
import { replaceFile } from '../system/replace-file.ts';
import type { FacterConf } from './facter-conf.ts';

/** Keeps facts for as long as facter.conf's `ttls` allow. `name` is the one that it gives a time to. */
export class FactCache {
  constructor(
    private readonly folder: string | undefined,
    private readonly conf: FacterConf,
    private readonly warn: (message: string) => void,
  ) {}

  /** Undefined if it must be read anew, as it must when its file is damaged. */
  recall(name: string, key: string): Value | undefined {
    const file = this.fileOf(name, key);
    try {
      const age = file === undefined ? NaN : (Date.now() - fs.statSync(file).mtimeMs) / 1000;
      // A file from the future would otherwise last until the clock had caught up.
      return age > -1 && age < this.conf.lifetimeOf(name) ? parseJson(readSource(file!)) : undefined;
    } catch {
      return undefined;
    }
  }

  keep(name: string, key: string, value: Value): void {
    const file = this.fileOf(name, key);
    if (file === undefined) return;
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      replaceFile(file, toJson(value), { mode: 0o600, durable: false });
    } catch (error) {
      this.warn(`Could not cache ${name}: ${messageOf(error)}`);
    }
  }

  async through<Result extends Value>(name: string, key: string, read: () => Promise<Result>): Promise<Result> {
    const known = this.recall(name, key);
    if (known !== undefined) return known as Result;
    const value = await read();
    this.keep(name, key, value);
    return value;
  }

  private fileOf(name: string, key: string): string | undefined {
    if (this.folder === undefined || this.conf.lifetimeOf(name) === 0) return undefined;
    return path.join(this.folder, `${encodeURIComponent(key).slice(-200)}.json`);
  }
}
