/** A compiled catalog, as `rspec_puppet/catalog.rb` reads it and asks about it. */
import { referenceTo, type AutomaticRelation, type CatalogResource, type RelationKind } from '@bunraku/catalog';
import { cycleDiagnostic } from '@bunraku/catalog/graph';
import { previewGraph } from '@bunraku/catalog/preview';
import type { CompileResult, ParameterProvenance } from '@bunraku/compiler';
import { DiagnosticError, formatPlace, Hash, renderDiagnostic, type Place, type Value } from '@bunraku/values';

export type Relation = readonly [owner: string, kind: RelationKind, other: string];

const ORIGINS: Readonly<Record<ParameterProvenance['origin'], string>> = {
  manifest: 'is set',
  'parameter-default': "is the parameter's default",
  'resource-default': 'is a resource default',
  override: 'is overridden',
  hiera: 'comes from Hiera',
  classifier: 'comes from the classifier',
  container: 'comes from its container',
  export: 'comes from an export',
};

export function catalogFields({ catalog, exports }: CompileResult, onlyExports = false): Value[] {
  const resources = (onlyExports ? exports : catalog.resources).map((resource): Value => {
    const { type, title, kind, parameters, sensitiveParameters, tags, file = null, line = null, exported } = resource;
    return [
      type,
      title,
      kind === 'compilable_type',
      new Hash(parameters),
      sensitiveParameters,
      tags,
      file,
      line,
      exported,
    ];
  });
  const edges = onlyExports ? [] : catalog.edges.map(({ source, target }) => [source, target]);
  return [resources, edges, catalog.classes, catalog.tags];
}

/** What would stop a run, and every automatic relationship. Those of types in Ruby are `given`. */
export function graphFields({ catalog }: CompileResult, given: readonly Relation[]): Value {
  const byReference = new Map(catalog.resources.map((resource) => [referenceTo(resource), resource]));
  const automatic = new Map<CatalogResource, AutomaticRelation[]>();
  for (const [from, kind, to] of given) {
    const [owner, other] = [byReference.get(from), byReference.get(to)];
    if (!owner || !other) continue;
    if (!automatic.has(owner)) automatic.set(owner, []);
    automatic.get(owner)!.push({ kind, type: other.type.toLowerCase(), name: other.title });
  }
  try {
    const { cycles, relationships } = previewGraph(catalog, { automatic });
    const found = relationships
      .filter(({ origin }) => origin === 'automatic')
      .map(({ owner, kind, source, target }) => [
        referenceTo(owner),
        kind,
        referenceTo(owner === source ? target : source),
      ]);
    return [cycles.map((cycle) => renderDiagnostic(cycleDiagnostic(cycle))), [...found, ...given]];
  } catch (error) {
    if (error instanceof DiagnosticError) return [[renderDiagnostic(error.diagnostic)], given];
    throw error;
  }
}

const where = (places: readonly Place[]): string =>
  places.map((place) => (place.file ? ` at ${formatPlace(place)}` : ' by the spec')).join(' and');

/** One line for the resource, and one for each of the named parameters that it has. */
export function explanation(
  { provenance }: CompileResult,
  type: string,
  title: string,
  names: readonly string[],
): string[] {
  const record = provenance!().find((it) => it.type === type && it.title === title);
  if (!record?.place) return [];
  const parameters = record.parameters.filter(({ name }) => names.includes(name));
  return [
    `${type}[${title}] is ${record.cause}${where([record.place])}`,
    ...parameters.map(({ name, origin, places }) => `${name} ${ORIGINS[origin]}${where(places)}`),
  ];
}
