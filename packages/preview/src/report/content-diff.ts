import { hash } from 'node:crypto';
import { textOf, type Fields } from '@bunraku/store/light';
import { structuredPatch } from 'diff';

const DIFF_TIMEOUT_MS = 2000;

function withChecksum(contents: readonly string[], checksum: unknown): string | undefined {
  const [, type, digest] = /\{(md5|sha1|sha224|sha256|sha384|sha512)\}(\w+)/.exec(textOf(checksum) ?? '') ?? [];
  return type && contents.find((content) => hash(type, content) === digest);
}

/**
 * An agent sends no content unless `show_diff` is on, but the checksums of its event pick the old and the new from
 * among the `contents` that catalogs have for the file, the newest first. A noop creation has no checksum.
 */
export function contentDiff(
  contents: readonly string[],
  event: Fields,
): { text: string; isWhole: boolean } | undefined {
  const isCreation = event.property === 'ensure';
  const created = event.status === 'noop' ? contents[0] : withChecksum(contents, event.message);
  const after = isCreation ? created : withChecksum(contents, event.desired_value);
  if (after === undefined) return undefined;
  const before = isCreation ? '' : withChecksum(contents, event.previous_value);
  const patch = structuredPatch('', '', before ?? '', after, '', '', { context: 3, timeout: DIFF_TIMEOUT_MS });
  const lines = patch?.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return lines && { text: lines.join('\n'), isWhole: before === undefined };
}
