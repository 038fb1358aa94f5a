import fs from 'node:fs';
import path from 'node:path';
import { writeWhole } from '../cache/folders.ts';

const MAX_DIGESTS = 20_000;

/** Lends the digests of the files that validation passed last. Two deploys at once may lose each other's, which costs only time. */
export function withPassedCode<Result>(cache: string, work: (passed: Set<string>) => Result): Result {
  const file = path.join(cache, 'passed-code');
  const passed = new Set(fs.existsSync(file) ? fs.readFileSync(file, 'latin1').split('\n') : []);
  const known = passed.size;
  const result = work(passed);
  if (passed.size > known) writeWhole(file, [...passed].slice(-MAX_DIGESTS).join('\n'));
  return result;
}
