/** Why each resource is there. It is read off a finished compile, so compiles that do not ask pay nothing. */
import { referenceTo } from '@bunraku/catalog';
import { placeOf, type Place, type Span, type Value } from '@bunraku/values';
import { askedQueries } from '../functions/puppetdb-query.ts';
import { traceClassParameter } from '../hiera/class-parameters.ts';
import { Collector } from './collector.ts';
import type { Compilation } from './compilation.ts';
import type { Origin, Resource } from './resource.ts';

export interface ParameterProvenance {
  readonly name: string;
  readonly origin: Origin;
  /** Several for data that was merged; none for the classifier and for an export. */
  readonly places: readonly Place[];
}

export interface Provenance {
  readonly type: string;
  readonly title: string;
  /** False for one that stayed virtual, or was only exported. */
  readonly inCatalog: boolean;
  readonly exported: boolean;
  /** `built-in`: the main stage and class, and `Class[Settings]`. `node`: a node definition that matched. */
  readonly cause: 'declared' | 'included' | 'classifier' | 'node' | 'collected' | 'built-in';
  /** The declaration, the call that included it, or the node definition. */
  readonly place: Place | undefined;
  /** The reference of the class, node or defined resource whose code that was. */
  readonly parent: string | undefined;
  /** The collector or call of `realize` that made it real. */
  readonly realizedAt: Place | undefined;
  /** Which of them that was. */
  readonly realizedBy: 'realize' | 'collector' | 'export-collector' | undefined;
  /** The node that exported it, for one that was `collected`. */
  readonly exporter: string | undefined;
  readonly parameters: readonly ParameterProvenance[];
  /** The calls of `contain` that name it. */
  readonly containers: readonly { readonly container: string; readonly place: Place }[];
  /** The `before` and `notify` entries that arrows added. */
  readonly arrows: { readonly parameter: string; readonly target: string; readonly place: Place }[];
}

export interface QueryProvenance {
  readonly text: string;
  readonly rows: readonly Value[];
  /** The references of the classes, nodes and defined resources whose code asked it. */
  readonly askers: readonly { readonly resource: string; readonly place: Place | undefined }[];
}

// The excerpt is left out: the line may hold a secret.
const placeAt = (span: Span): Place => ({ ...placeOf(span), excerpt: undefined });

function causeOf({ scope, exporter, span, type, includedAt }: Resource): Provenance['cause'] {
  if (!scope) return 'built-in';
  if (exporter !== undefined) return 'collected';
  if (type === 'Node') return 'node';
  if (span) return 'declared';
  return includedAt ? 'included' : 'classifier';
}

function parametersOf(resource: Resource, compilation: Compilation): ParameterProvenance[] {
  return Array.from(resource.settings, ([name, { origin, span }]) => {
    const scope = origin === 'hiera' ? compilation.classScope(resource.definition!.name) : undefined;
    if (!scope) return { name, origin, places: span ? [placeAt(span)] : [] };
    const { places } = traceClassParameter({ compilation, scope, span }, `${scope.definition.name}::${name}`);
    return { name, origin, places };
  });
}

export function provenanceOf(compilation: Compilation): Provenance[] {
  const collectors = new Map<Span, Provenance['realizedBy']>();
  for (const collection of compilation.collections) {
    if (!(collection instanceof Collector)) continue;
    collectors.set(collection.text.span, collection.text.exported ? 'export-collector' : 'collector');
  }
  const records = compilation.resourceTable.all.map((resource): Provenance => {
    const { type, title, virtual, exported, exporter, realizedAt } = resource;
    const span = resource.span ?? resource.includedAt;
    return {
      type,
      title,
      inCatalog: !virtual,
      exported,
      cause: causeOf(resource),
      place: span && placeAt(span),
      parent: resource.scope?.resource.toString(),
      realizedAt: realizedAt && placeAt(realizedAt),
      realizedBy: realizedAt && (collectors.get(realizedAt) ?? 'realize'),
      exporter,
      parameters: parametersOf(resource, compilation),
      containers: Array.from(resource.containedAt ?? [], ([container, at]) => {
        return { container: container.toString(), place: placeAt(at) };
      }),
      arrows: [],
    };
  });
  for (const arrow of compilation.chains.arrows) {
    const place = placeAt(arrow.span);
    compilation.chains.forEachPair(arrow, ({ index }, target) =>
      records[index]!.arrows.push({ parameter: arrow.parameter, target, place }),
    );
  }
  return records;
}

export const queryProvenanceOf = (compilation: Compilation): QueryProvenance[] =>
  Array.from(compilation.state(askedQueries).values(), ({ text, rows, askers }) => ({
    text,
    rows,
    askers: Array.from(askers, ([resource, span]) => ({
      resource: referenceTo(resource),
      place: span && placeAt(span),
    })),
  }));
