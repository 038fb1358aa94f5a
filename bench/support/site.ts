import fs from 'node:fs';
import path from 'node:path';
import type { Options } from './options.ts';
import { BUNRAKU, measure, PROJECT, stateFlags } from './processes.ts';

const NODES_OF_A_KIND = 16;

export const REFERENCE_COMPILE = path.join(PROJECT, 'scripts/reference/reference-compile');

export interface WireCatalog {
  readonly name: string;
  readonly resources: readonly { type: string; title: string; file?: string; line?: number; tags: string[] }[];
}

const referencesOf = ({ resources }: WireCatalog): Set<string> =>
  new Set(resources.map(({ type, title }) => `${type}[${title}]`));

/** A time means nothing unless both sides did the same work. */
export function requireSameResources(ours: WireCatalog, theirs: WireCatalog): void {
  const [left, right] = [referencesOf(ours), referencesOf(theirs)];
  const odd = [...left, ...right].filter((reference) => left.has(reference) !== right.has(reference));
  if (odd.length > 0) throw new Error(`Only one side's catalog of ${ours.name} has ${odd.slice(0, 5).join(', ')}`);
}

function copyFolder(from: string, to: string): string {
  fs.cpSync(from, to, { recursive: true, dereference: true, filter: (file) => path.basename(file) !== '.git' });
  return path.resolve(to);
}

/** A copy of the control repository and its modules, as the environment `production`, and the nodes that use it. */
export class Site {
  readonly root: string;
  readonly basemodulepath: readonly string[];
  readonly facts: Readonly<Record<string, unknown>>;
  /** `production`, and its copies. */
  readonly environments: readonly string[];
  readonly enc: string | undefined;
  /** The names of the nodes of each kind. */
  readonly kinds: ReadonlyMap<string, readonly string[]>;
  readonly factsFile = path.resolve('facts.json');

  constructor({ repository, basemodulepath, facts, nodes, enc, environments }: Options) {
    this.root = copyFolder(repository, 'environments/production');
    this.basemodulepath = basemodulepath.map((folder, index) => copyFolder(folder, `modules-${index}`));
    const copies = Array.from({ length: environments - 1 }, (_, index) => `branch_${index + 1}`);
    for (const name of copies) copyFolder(repository, `environments/${name}`);
    this.environments = ['production', ...copies];
    this.enc = enc;
    const text = facts ? fs.readFileSync(facts, 'utf8') : measure([...BUNRAKU, 'facts', ...stateFlags('own')]).output;
    fs.writeFileSync(this.factsFile, text);
    this.facts = JSON.parse(text) as Record<string, unknown>;
    const numbers = Array.from({ length: NODES_OF_A_KIND }, (_, index) => String(index + 1).padStart(3, '0'));
    this.kinds = new Map(nodes.map((kind) => [kind, [...new Set(numbers.map((number) => kind.replace('#', number)))]]));
  }

  /** All of them, with the kinds taking turns. */
  get nodes(): string[] {
    const kinds = [...this.kinds.values()];
    return Array.from({ length: NODES_OF_A_KIND }, (_, index) => kinds.flatMap((names) => names[index] ?? [])).flat();
  }

  /** The second node of the first kind, if there is one: sites like to make the first one special. */
  get sampleNode(): string {
    const [names] = this.kinds.values();
    return names![1] ?? names![0]!;
  }

  get pathFlags(): string[] {
    const modules = this.basemodulepath.join(':') || path.resolve('no-modules');
    return ['--environmentpath', path.dirname(this.root), '--basemodulepath', modules];
  }

  /** What the classifier says of a node, in a file. */
  classificationFile(node: string): string | undefined {
    if (this.enc === undefined) return undefined;
    fs.writeFileSync('enc.yaml', measure([this.enc, node]).output);
    return path.resolve('enc.yaml');
  }

  /** `bunraku compile` and the reference take the same ones. */
  compileArguments(node: string, state: string): string[] {
    const file = this.classificationFile(node);
    return [node, ...this.pathFlags, '--facts', this.factsFile, ...(file ? ['--enc', file] : []), ...stateFlags(state)];
  }
}
