import type { Imported } from '@bunraku/store/import';
import { counted } from '../terminal/output.ts';

const MAX_NAMED = 20;

export const named = (nodes: readonly string[]): string =>
  nodes.slice(0, MAX_NAMED).join(', ') + (nodes.length > MAX_NAMED ? ` and ${nodes.length - MAX_NAMED} more` : '');

export function importSummary({ nodes, added, known, inactive }: Imported): string {
  const parts = [
    counted(added.facts, 'fact set'),
    counted(added.catalogs, 'catalog'),
    counted(added.exports, 'export'),
  ];
  return [
    `Imported ${parts.join(', ')} and ${counted(added.reports, 'report')} of ${counted(nodes, 'node')}`,
    ...(known > 0 ? [`Left out ${counted(known, 'document')} of which the store has the same or newer`] : []),
    ...(inactive.length > 0 ? [`Inactive, so that their exports are not collected: ${named(inactive)}`] : []),
  ].join('\n');
}
