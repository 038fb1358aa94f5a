import fs from 'node:fs';
import path from 'node:path';
import { referenceTo } from '@bunraku/catalog';
import type { RelationshipGraph, Step } from '@bunraku/catalog/graph';

const quote = (name: string): string => `"${name.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function nameOf({ resource, role }: Step): string {
  return { resource: '', start: 'Admissible_', end: 'Completed_' }[role] + referenceTo(resource);
}

/** Writes containment, relationships, and the two combined, as DOT files with Puppet's names. */
export function writeGraphs({ steps, containments, relationships }: RelationshipGraph, folder: string): void {
  const write = (name: string, nodes: readonly string[], edges: readonly (readonly string[])[]): void => {
    const lines = [...nodes.map(quote), ...edges.map((ends) => ends.map(quote).join(' -> '))];
    const body = lines.map((line) => `  ${line};\n`).join('');
    fs.writeFileSync(path.join(folder, `${name}.dot`), `digraph ${name} {\n${body}}\n`);
  };
  const resources = steps.filter(({ role }) => role !== 'end').map(({ resource }) => referenceTo(resource));
  const contained = containments.map(({ container, content }) => [container, content].map(referenceTo));
  const related = relationships.map(({ source, target }) => [source, target].map(referenceTo));
  const links = steps.flatMap(({ outgoing }) => outgoing.map(({ from, to }) => [from, to].map(nameOf)));
  fs.mkdirSync(folder, { recursive: true });
  write('resources', resources, contained);
  write('relationships', resources, related);
  write('expanded_relationships', steps.map(nameOf), links);
}
