import { hash } from 'node:crypto';
import { answerFrom, factsDocumentOf, type Site, type SiteNode } from '@bunraku/site';
import { Slots, type WorkerPool } from '@bunraku/site/pool';
import type { FoundRecord, TermQuery } from '@bunraku/store/light';
import { DiagnosticError, errorDiagnostic } from '@bunraku/values';
import { ExportOverlay, sameExports } from './export-overlay.ts';
import {
  SIDES,
  type NodeOutcome,
  type SideAnswer,
  type SideName,
  type SideQuestion,
  type Verdict,
} from './messages.ts';

/** An export may be made from one that was collected, but such chains are short. */
const MAX_ROUNDS = 6;
/** Beyond this, comparing a few nodes would take as long as comparing all. */
const MAX_ADDED_EXPORTERS = 100;

export interface RoundsOptions {
  readonly site: Site;
  readonly pool: WorkerPool<SiteNode, NodeOutcome, SideQuestion>;
  readonly workers: number;
  nodeFor(name: string): Promise<SiteNode>;
  /** Called once for each node that is compared, with its last verdict. */
  onVerdict(name: string, verdict: Verdict): void;
  onProgress(done: number, total: number): void;
}

/** A collector's query, and a digest of what it was told. */
interface Collection {
  readonly side: SideName;
  readonly query: TermQuery;
  readonly digest: string;
}

const digestOf = (answer: SideAnswer): string => hash('sha256', JSON.stringify(answer), 'base64');

/** Compares nodes, and then again those that collected something which the others' compiles have changed. */
export class Rounds {
  /** Nodes that the compared ones collect from, whose exports are taken as stored because they are too many. */
  unexamined = 0;

  private readonly compared: ReadonlySet<string>;
  private readonly overlays = { from: new ExportOverlay(), to: new ExportOverlay() };
  private readonly collectors = new Map<string, { verdict: Verdict; collections: Collection[] }>();
  private readonly outsiders = new Set<string>();
  private overlaysChanged = false;
  private done = 0;
  private total = 0;

  constructor(
    names: readonly string[],
    private readonly options: RoundsOptions,
  ) {
    this.compared = new Set(names);
  }

  /** The nodes that asked for exports, whether or not there were any. */
  get collectorNames(): string[] {
    return [...this.collectors.keys()];
  }

  async run(): Promise<void> {
    const stored = new Set(await this.options.site.nodesWithFacts());
    await this.compareEach([...this.compared], stored);
    const exporters = [...this.outsiders].filter((name) => stored.has(name));
    if (exporters.length > MAX_ADDED_EXPORTERS) this.unexamined = exporters.length;
    else await this.compareEach(exporters, stored);

    let outdated = await this.outdatedCollectors();
    for (let round = 1; outdated.length > 0 && round < MAX_ROUNDS; round++) {
      await this.compareEach(outdated, stored);
      outdated = await this.outdatedCollectors();
    }
    const message = `What this node collects was still changing after ${MAX_ROUNDS} rounds of compiles`;
    const unsettled = { failures: [{ side: undefined, diagnostic: errorDiagnostic('exports-unsettled', message) }] };
    for (const [name, { verdict }] of this.collectors) {
      if (this.compared.has(name)) this.options.onVerdict(name, outdated.includes(name) ? unsettled : verdict);
    }
  }

  /** A node is read only when a worker is free for it, so facts never pile up. */
  private async compareEach(names: readonly string[], stored: ReadonlySet<string>): Promise<void> {
    const slots = new Slots(this.options.workers);
    this.options.onProgress(this.done, (this.total += names.length));
    await Promise.all(names.map((name) => slots.run(() => this.compare(name, stored.has(name)))));
  }

  private async compare(name: string, isStored: boolean): Promise<void> {
    const collections: Collection[] = [];
    const { verdict, exports } = await this.outcomeOf(name, collections);
    const { from, to } = exports;
    // Most nodes export the same on both sides. The store then stands for both, and nothing is kept here.
    const isPlain = isStored && from && to && sameExports(from, to) && to.secrets.length === 0;
    for (const side of SIDES) {
      const [overlay, own] = [this.overlays[side], exports[side]];
      if (own && (!isPlain || overlay.has(name)) && overlay.set(name, own)) this.overlaysChanged = true;
    }
    if (collections.length > 0 || this.collectors.has(name)) this.collectors.set(name, { verdict, collections });
    else if (this.compared.has(name)) this.options.onVerdict(name, verdict);
    this.options.onProgress(++this.done, this.total);
  }

  private async outcomeOf(name: string, collections: Collection[]): Promise<NodeOutcome> {
    const { site, pool } = this.options;
    const answer = async ({ side, question }: SideQuestion): Promise<SideAnswer> => {
      if (question.kind !== 'exports') return { answer: await answerFrom(site.store, question), secrets: [] };
      const found = await this.collect(side, question.subject);
      collections.push({ side, query: question.subject, digest: digestOf(found) });
      for (const { exporter } of found.answer) if (!this.compared.has(exporter)) this.outsiders.add(exporter);
      return found;
    };
    try {
      const node = await (this.compared.has(name) ? this.options.nodeFor(name) : site.node(name));
      return await pool.run({ ...node, facts: factsDocumentOf(node) }, answer);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      return { verdict: { failures: [{ side: undefined, diagnostic: error.diagnostic }] }, exports: {} };
    }
  }

  private async collect(side: SideName, query: TermQuery): Promise<SideAnswer & { answer: FoundRecord[] }> {
    return this.overlays[side].answer(query, (await this.options.site.store?.exports.collect(query)) ?? []);
  }

  private async outdatedCollectors(): Promise<string[]> {
    const outdated: string[] = [];
    for (const [name, { collections }] of this.overlaysChanged ? this.collectors : []) {
      for (const { side, query, digest } of collections) {
        if (digestOf(await this.collect(side, query)) === digest) continue;
        outdated.push(name);
        break;
      }
    }
    this.overlaysChanged = false;
    return outdated;
  }
}
