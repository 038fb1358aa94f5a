import fs from 'node:fs';
import path from 'node:path';
import { Hash, type Value } from '@bunraku/values';

const ABSENT = ['ENOENT', 'EACCES', 'EPERM', 'EISDIR', 'ENOTDIR'];
const EXHAUSTED = ['EMFILE', 'ENFILE', 'ENOMEM'];

/** Facts by name. One that is undefined does not apply to this machine. */
export type Facts = Record<string, Value | undefined>;

/** A group of core facts, with the flat names that older manifests use for them. */
export interface FactGroup {
  readonly facts: Facts;
  readonly legacy?: Facts;
}

/** The files that facts are read from. A missing or forbidden file is simply absent, as most of them often are. */
export class Machine {
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly root = '/',
    /** Stands for the answer of DNS, which is never asked. */
    readonly dnsDomain?: string,
  ) {}

  pathOf(file: string): string {
    return this.root === '/' ? file : path.join(this.root, file);
  }

  exists(file: string): boolean {
    return fs.existsSync(this.pathOf(file));
  }

  /** The trimmed text; undefined if there is none. */
  read(file: string): string | undefined {
    if (!this.texts.has(file)) {
      this.texts.set(file, this.attempt(file, (real) => fs.readFileSync(real, 'utf8').trim()) || undefined);
    }
    return this.texts.get(file);
  }

  number(file: string): number | undefined {
    const value = Number(this.read(file));
    return Number.isFinite(value) ? value : undefined;
  }

  /** The first group of the first match in a file. */
  find(file: string, pattern: RegExp): string | undefined {
    return pattern.exec(this.read(file) ?? '')?.[1];
  }

  /** The paragraph that has `line`, of a file too long to be worth decoding whole. */
  paragraph(file: string, line: string): string | undefined {
    const bytes = this.attempt(file, (real) => fs.readFileSync(real));
    const start = bytes?.indexOf(`\n${line}\n`) ?? -1;
    if (!bytes || start === -1) return undefined;
    const end = bytes.indexOf('\n\n', start);
    return bytes.toString('utf8', start, end === -1 ? undefined : end);
  }

  /** The words of each line. */
  table(file: string): string[][] {
    return (this.read(file)?.split('\n') ?? []).map((line) => line.trim().split(/\s+/));
  }

  list(folder: string): string[] {
    return this.attempt(folder, (real) => fs.readdirSync(real).sort()) ?? [];
  }

  private attempt<Result>(file: string, use: (real: string) => Result): Result | undefined {
    // Asking first is much cheaper than building an error.
    if (!this.exists(file)) return undefined;
    try {
      return use(this.pathOf(file));
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      // The kernel's own files answer with all sorts of errors for what a device does not know.
      if (EXHAUSTED.includes(code) || (!ABSENT.includes(code) && !/^\/(sys|proc)\//.test(file))) throw error;
      return undefined;
    }
  }
}

/** A structured fact, or undefined if none of its parts applies. */
export function structure(parts: Facts): Hash | undefined {
  const hash = Hash.of(parts);
  return hash.size > 0 ? hash : undefined;
}

/** Copies some of `facts` under other names: `{ newName: 'oldName' }`. */
export const renamed = (facts: Facts, names: Readonly<Record<string, string>>): Facts =>
  Object.fromEntries(Object.entries(names).map(([name, source]) => [name, facts[source]]));
