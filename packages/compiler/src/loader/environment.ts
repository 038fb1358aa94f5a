import path from 'node:path';
import type { FileCache } from '@bunraku/host';
import type { CompilerSettings } from '../settings.ts';
import { MODULE_NAME, type EnvironmentLayout } from './environment-layout.ts';

export interface Module {
  readonly name: string;
  readonly root: string;
}

/** For `onRead`: the code has seen the environment's name, or in what folder it is. */
export const THE_PLACE = '<the place>';
/** For `onRead`: a program has run, or Ruby whose reading cannot be followed. */
export const ANYTHING = '<anything>';

interface Closable {
  close?(): void;
}

/**
 * One state of an environment's code. Whatever is derived from code hangs on it through `shared`, and when a
 * watched file changes the whole object is replaced, so nothing derived can go stale. Data files and templates
 * are not watched: read them through `files`.
 */
export class Environment {
  readonly name: string;
  /** Undefined for the stand-in that `apply` uses where there is no environment folder. */
  readonly root: string | undefined;
  /** In module path order; the first module of a name hides later ones. */
  readonly modules = new Map<string, Module>();

  private readonly watched = new Map<string, string | undefined>();
  /** What else has gone into the state that compiles share, as `onRead` is told it. */
  private readonly consulted = new Set<string>();
  private readonly derived = new Map<unknown, unknown>();
  private checkedInRound: number;

  constructor(
    readonly layout: EnvironmentLayout,
    readonly settings: CompilerSettings,
    readonly files: FileCache,
  ) {
    this.checkedInRound = files.round;
    this.name = layout.name;
    this.root = layout.root;
    for (const folder of layout.modulepath) {
      for (const name of this.list(folder)) {
        const root = path.join(folder, name);
        if (!MODULE_NAME.test(name) || this.modules.has(name)) continue;
        // The listing does not tell whether a link leads anywhere.
        this.noteForAll(root);
        if (files.isDirectory(root)) this.modules.set(name, { name, root });
        else this.watch(root);
      }
    }
  }

  /** Whether a file of code is there. Its later change, removal or arrival replaces this environment. */
  watch(file: string): boolean {
    if (!this.watched.has(file)) this.watched.set(file, this.files.fingerprint(file));
    return this.watched.get(file) !== undefined;
  }

  /** The sorted names in a folder of code, which is watched; none if it is missing. */
  list(folder: string): string[] {
    this.noteForAll(`${folder}/`);
    return this.watch(folder) ? this.files.names(folder) : [];
  }

  /** Tells this compile's `onRead` of something that did not come through `files`. */
  note(read: string): void {
    this.files.onUse?.(read);
  }

  /** The same for every compile from this one on. */
  noteForAll(read: string): void {
    this.consulted.add(read);
  }

  /** State that compiles share. `create` is both the key and the maker; a `close` method is called at the end. */
  shared<State extends object>(create: (environment: Environment) => State): State {
    let state = this.derived.get(create) as State | undefined;
    if (state === undefined) this.derived.set(create, (state = create(this)));
    return state;
  }

  /** What the code that is loaded so far depends on, whichever compile loaded it. */
  reads(): string[] {
    return [...this.watched.keys(), ...this.consulted];
  }

  hasChanged(): boolean {
    const { files } = this;
    if (this.checkedInRound === files.round) return false;
    for (const [file, seen] of this.watched) if (files.fingerprint(file) !== seen) return true;
    this.checkedInRound = files.round;
    return false;
  }

  close(): void {
    for (const state of this.derived.values()) (state as Closable).close?.();
    this.derived.clear();
  }
}
