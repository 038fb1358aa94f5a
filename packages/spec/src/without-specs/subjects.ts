/** What is worth compiling in a project that has no specs. */
import fs from 'node:fs';
import path from 'node:path';
import type { CompileRequest } from '@bunraku/compiler';
import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import { filesUnder } from '../project/project.ts';

export interface Subject {
  readonly label: string;
  /** Undefined for the environment's own. */
  readonly manifest: CompileRequest['manifest'];
  readonly node?: string;
  readonly className?: string;
}

const textOf = (file: string): string => fs.readFileSync(file, 'utf8');

/** Private ones are compiled by way of those that declare them. */
function publicClasses(moduleRoot: string): Subject[] {
  return filesUnder(path.join(moduleRoot, 'manifests'), '.pp')
    .map(textOf)
    .filter((text) => !/@api private|\bassert_private\b/.test(text))
    .flatMap((text) => /^\uFEFF?\s*class\s+([a-z][\w:]*)/m.exec(text)?.[1] ?? [])
    .map((className) => ({ label: `class ${className}`, className, manifest: { code: `include ${className}` } }));
}

export const moduleSubjects = (root: string): Subject[] => [
  ...publicClasses(root),
  ...filesUnder(path.join(root, 'examples'), '.pp').map((file) => ({
    label: path.relative(root, file),
    manifest: { path: file },
  })),
];

/** The nodes that the main manifest names, and every role. A pattern has no name to compile. */
export function siteSubjects({ manifest, modulepath }: EnvironmentLayout): Subject[] {
  const files = manifest === undefined ? [] : manifest.endsWith('.pp') ? [manifest] : filesUnder(manifest, '.pp');
  const lists = files.flatMap((file) =>
    Array.from(textOf(file).matchAll(/^\s*node\s+([^{/]+)\{/gm), ([, list]) => list!),
  );
  const names = lists.flatMap((list) => list.match(/[\w.-]+/g) ?? []);
  const nodes = (lists.length === 0 && files.length > 0 ? ['default'] : names).map((node) => ({
    label: `node ${node}`,
    node,
    manifest: undefined,
  }));
  const roles = modulepath.flatMap((folder) =>
    ['role', 'roles'].flatMap((name) => publicClasses(path.join(folder, name))),
  );
  return [...nodes, ...roles];
}
