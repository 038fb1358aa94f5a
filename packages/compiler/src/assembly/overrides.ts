import { flatten, problem, strictEquals, warningDiagnostic, type Span, type Value } from '@bunraku/values';
import type { Definition } from '../loader/definition.ts';
import type { Compilation } from './compilation.ts';
import { settingOf, type Resource, type Setting } from './resource.ts';

export interface Override {
  readonly settings: ReadonlyMap<string, Setting>;
  readonly author: Definition;
  readonly span: Span;
}

/** Changes to resources that are declared elsewhere. */
export class Overrides {
  /** By reference as written: those whose resource was not there yet wait for the end of the compile. */
  private readonly waiting = new Map<string, Override[]>();
  /** In Puppet, code whose collector has overridden something may from then on override anything. */
  private readonly privileged = new Set<Definition>();

  constructor(private readonly compilation: Compilation) {}

  privilege(author: Definition): void {
    this.privileged.add(author);
  }

  add(type: string, title: string, override: Override): void {
    const resource = this.compilation.resourceTable.find(type, title);
    const reference = `${type}[${title}]`;
    if (resource) this.apply(resource, override);
    else this.waiting.set(reference, [...(this.waiting.get(reference) ?? []), override]);
  }

  applyWaiting(resource: Resource): void {
    if (this.waiting.size === 0) return;
    for (const override of this.waiting.get(resource.toString()) ?? []) this.apply(resource, override);
    this.waiting.delete(resource.toString());
  }

  finish(): void {
    const [first] = this.waiting.values();
    if (!first) return;
    const names = [...this.waiting.keys()].join(', ');
    throw problem('unknown-resource', `Could not find resource(s) ${names} for overriding`, { at: first[0]!.span });
  }

  apply(resource: Resource, { settings, author, span }: Override): void {
    const related = [{ label: 'declared', at: resource.span }];
    if (author !== resource.author && !this.outranks(author, resource.author)) {
      throw problem('bad-override', `Only subclasses can override parameters of ${resource.toString()}`, {
        at: span,
        related,
        hint: 'A collector can override from anywhere.',
      });
    }
    const { compilation } = this;
    if (resource.evaluated && compilation.settings.strict !== 'off') {
      const message = `Attempt to override ${resource.toString()}, an already evaluated resource, with new values`;
      if (compilation.settings.strict === 'error') throw problem('late-override', message, { at: span, related });
      compilation.warnOnce(resource.toString(), warningDiagnostic('late-override', message, { at: span, related }));
    }
    const tagCount = resource.tags().length;
    for (const [name, setting] of settings) this.applySetting(resource, name, setting);
    resource.checked = false;
    compilation.resourceTable.noteChange(resource);
    if (resource.evaluated && resource.tags().length > tagCount) compilation.resourceTable.noteRetagging();
  }

  private outranks(author: Definition, other: Definition | undefined): boolean {
    return this.privileged.has(author) || (other !== undefined && author.inherits(other));
  }

  private applySetting(resource: Resource, name: string, setting: Setting): void {
    // A default of `undef` is not kept among the settings, but counts as set.
    const defaulted = resource.evaluated && resource.definition?.parameterNames.has(name);
    const current = resource.settings.get(name) ?? (defaulted ? settingOf(null, 'parameter-default') : undefined);
    if (!current) return resource.set(name, setting);
    const isDefault = (value: Value): boolean =>
      resource.scope?.hasDefault(resource.type, name, (other) => strictEquals(value, other)) ?? false;
    if (isDefault(setting.value)) return;
    const author = setting.author!;
    const currentAuthor = current.author ?? resource.author;
    if (!this.outranks(author, currentAuthor) && !(author === currentAuthor && isDefault(current.value))) {
      throw problem('bad-override', `Parameter '${name}' is already set on ${resource.toString()}; cannot redefine`, {
        at: setting.span,
        related: [{ label: 'first set', at: current.span }],
      });
    }
    resource.set(name, setting.appends ? { ...setting, value: flatten([current.value, setting.value]) } : setting);
  }
}
