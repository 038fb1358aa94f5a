import { referenceTo, type CatalogResource } from '@bunraku/catalog';
import type { Containment, Relationship, ResourceIndex } from '@bunraku/catalog/graph';
import type { Provenance } from '@bunraku/compiler';
import type { Place } from '@bunraku/values';

/** Finds in a compile's provenance where the resources and edges of its graph were written. */
export class Origins {
  private readonly byReference: ReadonlyMap<string, Provenance>;

  constructor(
    readonly all: readonly Provenance[],
    private readonly index: ResourceIndex,
  ) {
    this.byReference = new Map(all.map((record) => [referenceTo(record), record]));
  }

  find(reference: string): Provenance | undefined {
    return this.byReference.get(reference);
  }

  /** The arrow that made a relationship, if one did. */
  arrowOf({ origin, kind, owner, target }: Relationship): Place | undefined {
    if (origin !== 'declared') return undefined;
    return this.of(owner)?.arrows.find((arrow) => {
      return arrow.parameter === kind && this.index.findReference(arrow.target) === target;
    })?.place;
  }

  placeOfEdge(edge: Relationship | Containment): Place | undefined {
    if ('container' in edge) {
      const call = this.of(edge.content)?.containers.find(({ container }) => container === referenceTo(edge.container));
      return call?.place ?? this.placeOf(edge.content);
    }
    const written = this.of(edge.owner)?.parameters.find(({ name }) => name === edge.kind);
    const parameter = edge.origin === 'declared' ? written?.places[0] : undefined;
    return this.arrowOf(edge) ?? parameter ?? this.placeOf(edge.owner);
  }

  private placeOf(resource: CatalogResource): Place | undefined {
    const record = this.of(resource);
    return record?.place ?? record?.realizedAt;
  }

  private of(resource: CatalogResource): Provenance | undefined {
    return this.find(referenceTo(resource));
  }
}
