import path from 'node:path';
import { diffCatalogs, type Change, type DiffSide, type SourceReader } from '../compare/index.ts';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import type { CompilerSettings } from '@bunraku/compiler';
import { layoutAt, type Ask, type SiteNode } from '@bunraku/site';
import { NodeCompiler } from '@bunraku/site/worker';
import { DiagnosticError, readSource, type Diagnostic } from '@bunraku/values';
import { placeShortener, type Shortener } from '../short-places.ts';
import { moduleSources } from './module-sources.ts';
import type { Side } from './sides.ts';

export interface DiffPlan {
  readonly from: Side;
  readonly to: Side;
  readonly settings: CompilerSettings;
  readonly hasStore: boolean;
}

export interface Failure {
  /** The label of the side that failed, if one is to blame. */
  readonly side: string | undefined;
  readonly diagnostic: Diagnostic;
}

export type NodeOutcome = { readonly changes: readonly Change[] } | { readonly failures: readonly Failure[] };

interface LoadedCode {
  readonly readSource: SourceReader;
  /** A revision is compiled in a temporary folder, whose name would tell the reader nothing. */
  readonly shorten: Shortener;
}

/** Compares one node after another, keeping both sides' code loaded. */
export class NodeDiffer {
  private readonly loaded = new Map<Side, LoadedCode>();
  private readonly compiler: NodeCompiler;

  constructor(
    private readonly plan: DiffPlan,
    private readonly ask: Ask,
  ) {
    this.compiler = new NodeCompiler(plan.settings, { supervised: true });
    for (const side of [plan.from, plan.to]) {
      if (side.kind !== 'code') continue;
      this.loaded.set(side, {
        readSource: moduleSources(layoutAt(side.version, plan.settings)?.modulepath ?? []),
        shorten: placeShortener(side.version, plan.settings),
      });
    }
  }

  diff(task: SiteNode): NodeOutcome {
    const failures: Failure[] = [];
    // A problem of the user's fails this node only, so that the others still get their turn.
    const attempt = <Result>(side: Side | undefined, action: () => Result): Result | undefined => {
      try {
        return action();
      } catch (error) {
        if (!(error instanceof DiagnosticError)) throw error;
        failures.push({ side: side?.label, diagnostic: this.shortDiagnostic(error.diagnostic, side) });
        return undefined;
      }
    };
    const [from, to] = [this.plan.from, this.plan.to].map((side) => attempt(side, () => this.catalogOf(side, task)));
    const changes = from && to && attempt(undefined, () => diffCatalogs(from, to));
    return changes ? { changes: changes.map((change) => this.shortChange(change)) } : { failures };
  }

  private shortChange(change: Change): Change {
    if (change.subject !== 'resource') return change;
    return this.loaded.get(change.action === 'removed' ? this.plan.from : this.plan.to)?.shorten(change) ?? change;
  }

  private shortDiagnostic(diagnostic: Diagnostic, side: Side | undefined): Diagnostic {
    const shorten = side && this.loaded.get(side)?.shorten;
    if (!shorten) return diagnostic;
    const related = diagnostic.related?.map(({ label, place }) => ({ label, place: shorten(place) }));
    return { ...diagnostic, place: diagnostic.place && shorten(diagnostic.place), related };
  }

  private catalogOf(side: Side, node: SiteNode): DiffSide {
    if (side.kind === 'saved') {
      return {
        catalog: catalogFromJson(readSource(side.isFolder ? path.join(side.path, `${node.name}.json`) : side.path)),
      };
    }
    const ask = this.plan.hasStore ? this.ask : undefined;
    const { catalog, exports } = this.compiler.compile(node, side.version, { ask, version: 'diff', log: () => {} });
    return { catalog, exports, readSource: this.loaded.get(side)!.readSource };
  }
}
