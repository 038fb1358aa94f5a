import { referenceTo } from '@bunraku/catalog';
import { problem, type Span } from '@bunraku/values';
import { realize, type Collection } from './collector.ts';
import type { Target } from './references.ts';
import type { Scope } from './scope.ts';

/** A call of `realize`, which waits for its resources to be declared. */
export class Realization implements Collection {
  constructor(
    private readonly scope: Scope,
    private waiting: readonly Target[],
    private readonly span: Span | undefined,
  ) {}

  collect(): boolean {
    const before = this.waiting.length;
    if (before === 0) return false;
    this.waiting = this.waiting.filter(({ type, title }) => {
      const resource = this.scope.compilation.resourceTable.find(type, title);
      if (resource) realize(resource, this.span);
      return !resource;
    });
    return this.waiting.length < before;
  }

  finish(): void {
    if (this.waiting.length === 0) return;
    const names = this.waiting.map(referenceTo).join(', ');
    throw problem('unknown-resource', `Failed to realize virtual resources ${names}`, { at: this.span });
  }
}
