import type { Catalog, CatalogResource } from '@bunraku/catalog';
import type { ResourceIndex } from '@bunraku/catalog/graph';
import { previewRelations } from '@bunraku/catalog/preview';
import { assemblersOf } from '../compare/fragments.ts';
import { SecretParameters } from '../compare/secret-parameters.ts';
import { isOff } from '../compare/switches.ts';
import type { SecretTexts } from '../secrets/secret-texts.ts';

/** A catalog, as a report refers to it, with what in it is secret. */
export class KnownCatalog {
  private readonly index: ResourceIndex;
  private readonly secrets: SecretParameters;
  /** The references of the files that are put together from a fragment with a secret. */
  private readonly secretFiles = new Set<string>();

  constructor(catalog: Catalog, texts: SecretTexts) {
    this.index = previewRelations(catalog).index;
    this.secrets = new SecretParameters(catalog.resources, this.index, texts);
    for (const fragment of catalog.resources) {
      const files = assemblersOf(fragment, this.index);
      if (!files || !['content', 'data'].some((name) => this.secrets.has(fragment, name))) continue;
      for (const { title, parameters } of files) {
        for (const name of [title, parameters.get('path')])
          if (typeof name === 'string') this.secretFiles.add(`File[${name}]`);
      }
    }
  }

  find(reference: string): CatalogResource | undefined {
    return this.index.findReference(reference);
  }

  isSecret(reference: string, parameter: string): boolean {
    const resource = this.find(reference);
    return resource !== undefined && this.secrets.has(resource, parameter);
  }

  hasSecretContent(reference: string): boolean {
    const file = this.find(reference);
    if (this.secretFiles.has(reference) || (file && isOff(file, 'show_diff'))) return true;
    return this.isSecret(reference, 'content') || this.isSecret(reference, 'source');
  }
}
