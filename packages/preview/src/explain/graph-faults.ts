import { cycleDiagnostic } from '@bunraku/catalog/graph';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult } from '@bunraku/compiler';
import { DiagnosticError, type Diagnostic } from '@bunraku/values';
import { Origins } from './origins.ts';

/** What would make an agent refuse a catalog that compiled: cycles, and two resources that answer to one name. */
export function graphFaults({ catalog, provenance }: CompileResult): Diagnostic[] {
  try {
    const { cycles, index } = previewGraph(catalog);
    if (cycles.length === 0) return [];
    const origins = new Origins(provenance!(), index);
    return cycles.map((cycle) => cycleDiagnostic(cycle, (edge) => origins.placeOfEdge(edge)));
  } catch (error) {
    if (error instanceof DiagnosticError) return [error.diagnostic];
    throw error;
  }
}
