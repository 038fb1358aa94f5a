import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { catalogFromJson } from '@bunraku/catalog/read-json';
import { ANYTHING, THE_PLACE } from '@bunraku/compiler';
import type { TextCache } from '@bunraku/host';
import { diskHost } from '@bunraku/host/disk';
import { assignedEnvironment, layoutAt, type Ask, type Question, type SiteNode } from '@bunraku/site';
import { NodeCompiler, type CompileOptions } from '@bunraku/site/worker';
import { encodeExport } from '@bunraku/store/light';
import { DiagnosticError, readSource, settle, Source, type Diagnostic } from '@bunraku/values';
import { diffCatalogs, type Change, type DiffSide, type SourceReader } from '../compare/index.ts';
import { restoredFromPuppetDb, withCollectedRestored } from '../compare/puppetdb.ts';
import { allTextsOf } from '../secrets/parts.ts';
import { SecretFlow } from '../secrets/secret-flow.ts';
import { SecretTexts } from '../secrets/secret-texts.ts';
import { placeShortener, type Shortener } from '../short-places.ts';
import { compiledWithOriginalPaths } from '../trial/relocation.ts';
import { Counterparts } from './counterparts.ts';
import {
  SIDES,
  type DiffPlan,
  type Failure,
  type NodeExports,
  type NodeOutcome,
  type SideAnswer,
  type SideName,
  type SideQuestion,
} from './messages.ts';
import { moduleSources } from './module-sources.ts';
import { Reloads } from './reloads.ts';

interface LoadedCode {
  readonly readSource: SourceReader;
  /** A revision is compiled in a temporary folder, whose name would tell the reader nothing. */
  readonly shorten: Shortener;
}

/** What the newer side's compile of a node took in. */
interface Inputs {
  /** Of what it read, that which is different on the older side. */
  readonly changed: Set<string>;
  readonly answers: (readonly [Question, SideAnswer])[];
}

const layered = (live: TextCache, own: TextCache): TextCache => ({
  get: (name) => live.get(name) ?? own.get(name),
  set: (name, text) => own.set(name, text),
});

/** Compares one node after another, keeping both sides' code loaded. */
export class NodeDiffer {
  private readonly loaded: Partial<Record<SideName, LoadedCode>> = {};
  private readonly compiler: NodeCompiler;
  /** Undefined unless both sides are code, and a node may need only one compile. */
  private readonly counterparts: Counterparts | undefined;
  private readonly reloads = new Reloads();

  constructor(
    private readonly plan: DiffPlan,
    private readonly ask: (question: SideQuestion) => SideAnswer,
  ) {
    // A folder's name tells the format of what is in it.
    const openCache = (folder: string): TextCache =>
      layered(diskHost.openCache(folder), diskHost.openCache(path.join(plan.cacheDirectory, path.basename(folder))));
    this.compiler = new NodeCompiler(plan.settings, { supervised: true, host: { ...diskHost, openCache } });
    const { from, to, settings } = plan;
    this.counterparts = from.kind === 'code' && to.kind === 'code' ? Counterparts.of(from, to, settings) : undefined;
    for (const name of SIDES) {
      const side = plan[name];
      if (side.kind !== 'code') continue;
      this.loaded[name] = {
        readSource: moduleSources(layoutAt(side.version, plan.settings)?.modulepath ?? []),
        shorten: placeShortener(side.version, plan.settings),
      };
    }
  }

  /** Ends the Ruby process. */
  close(): void {
    this.compiler.close();
  }

  diff(node: SiteNode): NodeOutcome {
    const failures: Failure[] = [];
    const secrets = new SecretTexts();
    // A problem of the user's fails this node only, so that the others still get their turn.
    const attempt = <Result>(side: SideName | undefined, action: () => Result): Result | undefined => {
      try {
        return action();
      } catch (error) {
        if (!(error instanceof DiagnosticError)) throw error;
        const diagnostic = this.shortDiagnostic(secrets.redactDiagnostic(error.diagnostic), side);
        failures.push({ side: side && this.plan[side].label, diagnostic });
        return undefined;
      }
    };
    const inputs: Inputs = { changed: new Set(), answers: [] };
    const to = attempt('to', () => this.catalogOf('to', node, secrets, inputs));
    const isSkipped = to !== undefined && this.isSameOnOlderSide(inputs);
    const from = isSkipped
      ? { ...to, readSource: this.loaded.from!.readSource }
      : attempt('from', () => this.catalogOf('from', node, secrets, undefined, to));
    const changes = from && to && attempt(undefined, () => diffCatalogs(from, to, secrets));
    const isNeedless = changes?.length === 0 && !inputs.changed.has(ANYTHING) && !inputs.changed.has(THE_PLACE);
    this.reloads.note(isSkipped ? 'skipped' : isNeedless && inputs.changed.size > 0 ? 'needless' : 'compiled');
    return {
      verdict: changes ? { changes: changes.map((change) => this.shortChange(change)) } : { failures },
      exports: {
        from: this.exportsOf(isSkipped ? 'to' : 'from', from, secrets),
        to: this.exportsOf('to', to, secrets),
      },
    };
  }

  /** A compile that would be given the same in all that it asks gives the same catalog. */
  private isSameOnOlderSide({ changed, answers }: Inputs): boolean {
    if (!this.counterparts || changed.size > 0) return false;
    return answers.every(([question, answer]) => {
      const older = settle(() => this.ask({ side: 'from', question }));
      return 'result' in older && isDeepStrictEqual(older.result, answer);
    });
  }

  /** What the compile takes in is noted in `inputs`. */
  private catalogOf(
    name: SideName,
    node: SiteNode,
    secrets: SecretTexts,
    inputs?: Inputs,
    other?: DiffSide,
  ): DiffSide | undefined {
    const side = this.plan[name];
    if (side.kind === 'puppet') return other && this.puppetsCatalog(side.files, node.name, other);
    if (side.kind === 'saved') {
      const file = side.isFolder ? path.join(side.path, `${node.name}.json`) : side.path;
      return { catalog: catalogFromJson(readSource(file)) };
    }
    const ask = (question: Question): unknown => {
      const reply = this.ask({ side: name, question });
      // The store's other answers are the same for both sides.
      if (question.kind === 'exports') inputs?.answers.push([question, reply]);
      for (const text of reply.secrets) secrets.add(text);
      return reply.answer;
    };
    const { counterparts } = this;
    const options: CompileOptions = {
      ask: ask as Ask,
      watcher: new SecretFlow(secrets),
      version: 'diff',
      log: () => {},
      loadedCode: inputs && this.reloads.take() ? 'drop' : 'trust',
      onRead: inputs && counterparts && ((read) => counterparts.differs(read) && inputs.changed.add(read)),
    };
    const environment = side.environments && (assignedEnvironment(node.classification) ?? side.environments[node.name]);
    const { catalog, exports } = this.compiler.compile(node, environment ? { environment } : side.version, options);
    const relocations = [this.plan.relocation, side.relocation ?? []].flat();
    return {
      ...compiledWithOriginalPaths({ catalog, exports }, relocations),
      readSource: this.loaded[name]!.readSource,
    };
  }

  /** A node of which Puppet kept none has only to compile, so its own stands in. */
  private puppetsCatalog(
    files: Readonly<Record<string, string>>,
    node: string,
    { catalog, exports = [] }: DiffSide,
  ): DiffSide {
    if (Object.hasOwn(files, node))
      return { catalog: withCollectedRestored(catalogFromJson(readSource(files[node]!)), catalog) };
    const stored = this.ask({ side: 'from', question: { kind: 'catalog', subject: node } }).answer as
      | string
      | undefined;
    if (stored === undefined) return { catalog };
    return { catalog: restoredFromPuppetDb(catalogFromJson(new Source(undefined, stored)), catalog, exports) };
  }

  private exportsOf(name: SideName, side: DiffSide | undefined, secrets: SecretTexts): NodeExports | undefined {
    if (!side?.exports) return undefined;
    const texts = side.exports.flatMap(({ title, parameters }) => allTextsOf([title, ...parameters.values()]));
    return {
      records: side.exports.map((resource) => encodeExport(this.loaded[name]!.shorten(resource))),
      secrets: secrets.list().filter((secret) => texts.some((text) => text.includes(secret))),
    };
  }

  private shortChange(change: Change): Change {
    if (change.subject !== 'resource') return change;
    return this.loaded[change.action === 'removed' ? 'from' : 'to']?.shorten(change) ?? change;
  }

  private shortDiagnostic(diagnostic: Diagnostic, side: SideName | undefined): Diagnostic {
    const shorten = side && this.loaded[side]?.shorten;
    if (!shorten) return diagnostic;
    const related = diagnostic.related?.map(({ label, place }) => ({ label, place: shorten(place) }));
    return { ...diagnostic, place: diagnostic.place && shorten(diagnostic.place), related };
  }
}
