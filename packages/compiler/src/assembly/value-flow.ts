/** Which variables a body's text lets a value pass between. It is read only when Ruby has changed a value in place. */
import type { Assignment, Call, Variable } from '@bunraku/language';
import type { Definition } from '../loader/definition.ts';

/** The variable `from`, as written, is used to give `to` its value. */
export interface Flow {
  readonly from: string;
  readonly to: string;
  /** False when a function comes between, whose strings are new ones. */
  readonly keepsStrings: boolean;
}

export interface Flows {
  /** By `to`. Each variable that the body assigns, or that its lambdas take, has an entry. */
  readonly into: Map<string, Flow[]>;
  /** By `from`, without its class. */
  readonly outOf: Map<string, Flow[]>;
  /** The variables among each call's arguments, by its offset. */
  readonly arguments: Map<number, string[]>;
}

interface Tree {
  readonly kind?: string;
}

const childrenOf = (tree: Tree): Tree[] =>
  Object.values(tree).filter((child): child is Tree => typeof child === 'object' && child !== null);

function mentionsIn(tree: Tree, keepsStrings = true): Omit<Flow, 'to'>[] {
  if (tree.kind === 'variable') return [{ from: (tree as Variable).name, keepsStrings }];
  if (tree.kind === 'interpolation') return [];
  return childrenOf(tree).flatMap((child) => mentionsIn(child, keepsStrings && tree.kind !== 'call'));
}

function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, items: readonly Item[]): void {
  if (!lists.has(key)) lists.set(key, []);
  for (const item of items) lists.get(key)!.push(item);
}

function collect(tree: Tree, flows: Flows): void {
  const link = (to: string, source: Tree): void => {
    const found = mentionsIn(source).map((mention) => ({ ...mention, to }));
    addTo(flows.into, to, found);
    for (const flow of found) addTo(flows.outOf, flow.from.split('::').at(-1)!, [flow]);
  };
  if (tree.kind === 'assignment') {
    const { target, value } = tree as Assignment;
    for (const { from: name } of mentionsIn(target)) link(name, value);
  } else if (tree.kind === 'call') {
    const { args, lambda, offset } = tree as Call;
    const given = args as Tree;
    addTo(
      flows.arguments,
      offset,
      mentionsIn(given).map(({ from }) => from),
    );
    for (const { name } of lambda?.parameters ?? []) link(name, given);
  }
  for (const child of childrenOf(tree)) collect(child, flows);
}

const known = new WeakMap<Definition, Flows>();

/** The parameters of a class or defined type take no part: Puppet gives it copies. */
export function flowsOf(definition: Definition): Flows {
  let flows = known.get(definition);
  if (!flows) {
    known.set(definition, (flows = { into: new Map(), outOf: new Map(), arguments: new Map() }));
    for (const { body } of definition.texts) collect(body, flows);
  }
  return flows;
}
