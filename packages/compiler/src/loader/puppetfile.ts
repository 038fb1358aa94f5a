import path from 'node:path';
import type { Host } from '@bunraku/host';
import type { Environment } from './environment.ts';

/** A Puppetfile is Ruby, and is not run: only its plain `mod 'author-name'` lines are read. */
function readModuleNames(file: string, host: Host): readonly string[] {
  const lines = host.readSource(file).text.matchAll(/^\s*mod[\s(]+["'](?:[^"']*[-/])?(\w+)["']/gm);
  return Array.from(lines, ([, name]) => name!);
}

/** Advice when the Puppetfile lists `moduleName`, or with none given any module, that is not installed. */
export function missingModuleHint(environment: Environment, moduleName: string | undefined): string | undefined {
  if (environment.root === undefined) return undefined;
  const listed = environment.files.read(path.join(environment.root, 'Puppetfile'), readModuleNames) ?? [];
  const missing = listed.filter((name) => !environment.modules.has(name) && (moduleName ?? name) === name);
  if (missing.length === 0) return undefined;
  const [subject, them] = missing.length === 1 ? ['which is', 'it'] : ['which are', 'them'];
  return `The Puppetfile lists ${missing.join(', ')}, ${subject} not installed. 'bunraku deploy' installs ${them}, as r10k does.`;
}
