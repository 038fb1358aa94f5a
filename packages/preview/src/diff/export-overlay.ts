import type { ExportRecord, FoundRecord, TermQuery } from '@bunraku/store/light';
import { compareText } from '@bunraku/values';
import type { NodeExports, SideAnswer } from './messages.ts';

function matches(filter: TermQuery['filter'], record: ExportRecord): boolean {
  if (!filter) return true;
  if ('anyOf' in filter) return filter.anyOf.some((term) => record.terms.includes(term)) === (filter.operator === '==');
  const [left, right] = [matches(filter.left, record), matches(filter.right, record)];
  return filter.operator === 'and' ? left && right : left || right;
}

export const sameExports = (a: NodeExports, b: NodeExports): boolean =>
  a.records.length === b.records.length &&
  a.secrets.length === b.secrets.length &&
  a.records.every(({ resource }, position) => resource === b.records[position]!.resource);

/** What some nodes export on one side of a comparison, in place of what the store has for them. */
export class ExportOverlay {
  private readonly byExporter = new Map<string, NodeExports>();

  has(exporter: string): boolean {
    return this.byExporter.has(exporter);
  }

  /** Whether that is news. */
  set(exporter: string, exports: NodeExports): boolean {
    const earlier = this.byExporter.get(exporter);
    this.byExporter.set(exporter, exports);
    return !earlier || !sameExports(earlier, exports);
  }

  /** What the store would answer once those nodes had published, given what it answers now. */
  answer(
    { type, filter, collector }: TermQuery,
    stored: readonly FoundRecord[],
  ): SideAnswer & { answer: FoundRecord[] } {
    const found = stored.filter(({ exporter }) => !this.byExporter.has(exporter));
    const secrets: string[] = [];
    for (const [exporter, exports] of this.byExporter) {
      if (exporter === collector) continue;
      const own = exports.records.filter((record) => record.type === type && matches(filter, record));
      for (const { resource } of own) found.push({ exporter, resource });
      if (own.length > 0) secrets.push(...exports.secrets);
    }
    return { answer: found.sort((a, b) => compareText(a.exporter, b.exporter)), secrets };
  }
}
