import type { ExportFilter, StoredExport } from '@bunraku/catalog';
import { equals, isArray, problem, RichValue, Sensitive, warningDiagnostic, type Span } from '@bunraku/values';
import type { ResourceKind } from '../loader/resource-kind.ts';
import { located } from '../runtime/located.ts';
import { isIn } from '../runtime/matching.ts';
import { attributeOf, wantedTags } from './change-log.ts';
import { declareResource } from './declare.ts';
import { isReference } from './references.ts';
import { settingOf, type Resource, type Setting } from './resource.ts';
import type { Scope } from './scope.ts';

/** Something that makes virtual resources real, again and again until a round finds nothing new. */
export interface Collection {
  /** Whether it found anything new. */
  collect(): boolean;
  /** Called once, when no more resources will come. */
  finish(): void;
}

export function realize(resource: Resource, at: Span | undefined): void {
  if (!resource.virtual) return;
  resource.virtual = false;
  resource.realizedAt = at;
  if (resource.exported) resource.scope?.compilation.resourceTable.noteChange(resource);
}

interface CollectorText {
  readonly scope: Scope;
  readonly kind: ResourceKind;
  readonly exported: boolean;
  readonly filter: ExportFilter | undefined;
  readonly overrides: ReadonlyMap<string, Setting> | undefined;
  readonly span: Span;
}

/** `Type <| |>` or `Type <<| |>>`. It is a value so that it can stand beside an arrow. */
export class Collector extends RichValue implements Collection {
  readonly collected = new Set<Resource>();

  private position = 0;
  private imported = false;
  /** The node's own exports that the query matches, but that a plain collector leaves alone. */
  private readonly spared = new Set<Resource>();

  constructor(readonly text: CollectorText) {
    super();
  }

  get typeName(): string {
    return 'Collector';
  }

  get identity(): string {
    return `${this.text.span.source.path}:${this.text.span.offset}`;
  }

  toString(): string {
    return `${this.text.exported ? 'Exported' : 'Catalog'}-Collector[${this.text.kind.type}]`;
  }

  collect(): boolean {
    const { scope, kind, filter, exported, span } = this.text;
    const { resourceTable, settings } = scope.compilation;
    if (exported && !settings.collectsExports) {
      const message = 'Nothing is collected, because storeconfigs is false';
      scope.compilation.warnOnce('', warningDiagnostic('no-storeconfigs', message, { at: span }));
      return false;
    }
    const { candidates, next } = resourceTable.logOf(kind.type).read(filter, this.position);
    this.position = next;
    const found: Resource[] = [];
    for (const resource of candidates) {
      if (this.collected.has(resource) || (exported && !resource.exported)) continue;
      if (filter && !matchesFilter(resource, filter, scope)) continue;
      if (!exported && resource.exported && resource.virtual && !settings.realizeOwnExports) this.spared.add(resource);
      else found.push(resource);
    }
    if (exported && !this.imported) this.importExports(found);
    for (const resource of found) {
      realize(resource, span);
      this.collected.add(resource);
    }
    if (found.length > 0) this.applyOverrides(found);
    return found.length > 0;
  }

  finish(): void {
    const { scope, span } = this.text;
    for (const resource of this.spared) {
      if (!resource.virtual) continue;
      const name = resource.toString();
      const warning = warningDiagnostic(
        'own-export',
        `This collector matches ${name}, which this node exports, and leaves it alone`,
        {
          at: span,
          hint: 'To apply it here as well, collect it with <<| |>> or realize it. The setting realize_own_exports makes <| |> do so, as in Puppet.',
          related: [{ label: 'exported', at: resource.span }],
        },
      );
      scope.compilation.warnOnce(`${this.identity}:${name}`, warning);
    }
  }

  private applyOverrides(resources: readonly Resource[]): void {
    const { scope, kind, overrides, span } = this.text;
    if (!overrides) return;
    // The defaults in force at the collector come along with its block.
    const settings = new Map(overrides);
    for (const [name, setting] of scope.defaultSettings(kind.type))
      if (!settings.has(name)) settings.set(name, setting);
    scope.compilation.overrides.privilege(scope.definition);
    for (const resource of resources)
      scope.compilation.overrides.apply(resource, { settings, author: scope.definition, span });
  }

  private importExports(found: Resource[]): void {
    const { scope, kind, filter } = this.text;
    const { request, node } = scope.compilation;
    this.imported = true;
    for (const stored of request.exports?.find({ type: kind.type, filter, collector: node }) ?? []) {
      const resource = this.importExport(stored);
      if (resource) found.push(resource);
    }
  }

  /** Undefined when another collector has it already. */
  private importExport({
    exporter,
    resource: { title, parameters, sensitiveParameters },
  }: StoredExport): Resource | undefined {
    const { scope, kind, span } = this.text;
    const existing = scope.compilation.resourceTable.find(kind.type, title);
    if (existing?.exporter === exporter && existing.title === title) return undefined;
    if (existing) {
      const rival = existing.exporter ?? (existing.exported ? scope.compilation.node : undefined);
      const clash =
        rival === undefined
          ? `${exporter} exports it, and this node declares it`
          : `both ${rival} and ${exporter} export it`;
      throw problem(
        'duplicate-export',
        `Duplicate resource ${kind.type}[${title}] among exported resources: ${clash}`,
        {
          at: span,
          related: [{ label: 'declared', at: existing.span }],
        },
      );
    }
    const settings = new Map<string, Setting>();
    for (const [name, value] of parameters) {
      settings.set(name, settingOf(sensitiveParameters.includes(name) ? new Sensitive(value) : value, 'export'));
    }
    try {
      const resource = declareResource(scope, { kind, title, settings, form: 'regular', span: undefined });
      resource.exporter = exporter;
      resource.realizedAt = span;
      return resource;
    } catch (error) {
      throw located(error, span, `collected from ${exporter}`);
    }
  }
}

function matchesFilter(resource: Resource, filter: ExportFilter, scope: Scope): boolean {
  if ('left' in filter) {
    const left = matchesFilter(resource, filter.left, scope);
    return left === (filter.operator === 'or') ? left : matchesFilter(resource, filter.right, scope);
  }
  const { operator, attribute, value } = filter;
  if (operator === '==' && attribute === 'tag') return wantedTags(value).some((tag) => resource.isTagged(tag));
  const actual = attributeOf(resource, attribute);
  if (operator === '!=') return !equals(actual, value);
  if (!isArray(actual)) return equals(actual, value);
  return isReference(value) ? actual.some((item) => equals(item, value)) : isIn(value, actual, scope);
}
