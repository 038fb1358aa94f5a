import path from 'node:path';
import { diffCatalogs, type Change, type DiffSide, type SourceReader } from '../compare/index.ts';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { Compiler } from '@bunraku/compiler';
import { environmentLayout } from '@bunraku/compiler/layout';
import { diskHost } from '@bunraku/host/disk';
import { parseClassification } from '@bunraku/site/classifier';
import { BlockingExportSource } from '@bunraku/store/light';
import { DiagnosticError, parseJson, readSource, Source, type Diagnostic, type Hash } from '@bunraku/values';
import { placeShortener, type Shortener } from '../short-places.ts';
import { moduleSources } from './module-sources.ts';
import type { Side } from './sides.ts';

export interface DiffPlan {
  readonly from: Side;
  readonly to: Side;
  /** Where exports are collected from, if there is a store. */
  readonly database: string | undefined;
}

/** `facts` and `classification` are JSON. */
export interface NodeTask {
  readonly node: string;
  readonly facts: string;
  readonly classification: string | undefined;
}

export interface Failure {
  /** The label of the side that failed, if one is to blame. */
  readonly side: string | undefined;
  readonly diagnostic: Diagnostic;
}

export type NodeOutcome = { readonly changes: readonly Change[] } | { readonly failures: readonly Failure[] };

interface LoadedCode {
  readonly compiler: Compiler;
  readonly readSource: SourceReader;
  /** A revision is compiled in a temporary folder, whose name would tell the reader nothing. */
  readonly shorten: Shortener;
}

/** Compares one node after another, keeping both sides' code loaded. */
export class NodeDiffer {
  private readonly loaded = new Map<Side, LoadedCode>();
  private readonly exports: BlockingExportSource | undefined;

  constructor(private readonly plan: DiffPlan) {
    this.exports = plan.database === undefined ? undefined : new BlockingExportSource(plan.database);
    for (const side of [plan.from, plan.to]) {
      if (side.kind !== 'code') continue;
      this.loaded.set(side, {
        compiler: new Compiler(side.settings, diskHost),
        readSource: moduleSources(environmentLayout(side.environment, side.settings, diskHost)?.modulepath ?? []),
        shorten: placeShortener(side.environment, side.settings),
      });
    }
  }

  diff(task: NodeTask): NodeOutcome {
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

  async close(): Promise<void> {
    for (const { compiler } of this.loaded.values()) compiler.close();
    await this.exports?.close();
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

  private catalogOf(side: Side, { node, facts, classification }: NodeTask): DiffSide {
    if (side.kind === 'saved') {
      return { catalog: catalogFromJson(readSource(side.isFolder ? path.join(side.path, `${node}.json`) : side.path)) };
    }
    const { compiler, readSource: readModuleSource } = this.loaded.get(side)!;
    const { catalog, exports } = compiler.compile({
      node,
      environment: side.environment,
      facts: parseJson(new Source(undefined, facts)) as Hash,
      // If the classifier's environment won, as it does elsewhere, both sides would be the same one.
      classification:
        classification === undefined ? undefined : { ...parseClassification(classification), environment: undefined },
      exports: this.exports,
      version: 'diff',
      log: () => {},
    });
    return { catalog, exports, readSource: readModuleSource };
  }
}
