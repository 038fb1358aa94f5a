import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { piecesOf } from '../../system/digest.ts';
import { gather, type Pieces } from './sources.ts';

const MAX_DIFF_BYTES = 2 * 2 ** 20;
const DIFF_TIMEOUT_MS = 5000;

/** A unified diff in which control characters, such as a stray carriage return, are visible. */
export async function diffAgainst(file: string, wanted: Pieces): Promise<string> {
  const after = await gather(wanted, MAX_DIFF_BYTES);
  const before = await gather(piecesOf(file), MAX_DIFF_BYTES);
  if (!before || !after) return `Files larger than ${MAX_DIFF_BYTES / 2 ** 20} MiB differ`;
  if ([before, after].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return 'Binary files differ';
  const options = { context: 3, timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(file, file, before.toString(), after.toString(), 'current', 'wanted', options);
  const visible = (control: string): string => `^${String.fromCharCode(control.charCodeAt(0) ^ 64)}`;
  return (
    patch?.replaceAll(/[\0-\x08\x0b-\x1f\x7f]/g, visible).replace(/\n$/, '') ?? 'The files differ too much to compare'
  );
}
