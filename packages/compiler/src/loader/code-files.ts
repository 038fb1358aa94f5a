import path from 'node:path';
import type { FileReader, Host } from '@bunraku/host';
import { firstError, type Located, type Manifest, type ParseResult, type Template } from '@bunraku/language';
import { DiagnosticError, type Diagnostic, type Source, type Span } from '@bunraku/values';
import type { Environment } from './environment.ts';
import { ParseCache } from './parse-cache.ts';

export interface ParsedFile<Tree> {
  readonly source: Source;
  readonly tree: Tree;
  readonly warnings: readonly Diagnostic[];
}

export const spanIn = (source: Source, { offset, length }: Located): Span => ({ source, offset, length });

export function requireTree<Tree>(source: Source, { tree, diagnostics }: ParseResult<Tree>): ParsedFile<Tree> {
  const error = firstError(diagnostics);
  if (error) throw new DiagnosticError(error);
  return { source, tree, warnings: diagnostics };
}

/** The readers through which the file cache turns manifests and templates into trees. They outlive environments. */
export class CodeReaders {
  readonly manifest: FileReader<ParsedFile<Manifest>>;
  readonly template: FileReader<ParsedFile<Template>>;
  readonly parser: ParseCache;

  constructor(host: Host, cacheDirectory: string | undefined) {
    const parser = (this.parser = new ParseCache(host, cacheDirectory));
    this.manifest = (file) => {
      const source = host.readSource(file);
      return requireTree(source, parser.manifest(source));
    };
    this.template = (file) => {
      const source = host.readSource(file);
      return requireTree(source, parser.template(source));
    };
  }
}

/** The `.pp` files at or below `place`, in the order in which Puppet reads a site manifest. */
export function manifestsUnder(environment: Environment, place: string): string[] {
  if (!environment.watch(place)) return [];
  if (!environment.files.isDirectory(place)) return [place];
  return environment
    .list(place)
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(place, name))
    .filter((entry) => entry.endsWith('.pp') || environment.files.isDirectory(entry))
    .flatMap((entry) => manifestsUnder(environment, entry))
    .sort();
}
