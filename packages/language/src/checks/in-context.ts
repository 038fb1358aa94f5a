// The checks that depend on more than a file's text, and so cannot be cached with its tree.
import type { Diagnostic, Source } from '@bunraku/values';
import type { Expression, Manifest } from '../ast.ts';
import { Findings } from '../findings.ts';
import { isDamaged } from './effects.ts';
import { isDefinition, labelOf } from './labels.ts';

const CODE_FOLDERS: ReadonlySet<string | undefined> = new Set(['manifests', 'functions', 'types', 'plans']);

/** Gives the parser's diagnostics the severity that the `strict` setting asks for. */
export function applyStrictness(
  diagnostics: readonly Diagnostic[],
  strict: 'off' | 'warning' | 'error',
): readonly Diagnostic[] {
  return diagnostics.flatMap((diagnostic) => {
    if (diagnostic.code !== 'duplicate-key') return [diagnostic];
    return strict === 'off' ? [] : [{ ...diagnostic, severity: strict }];
  });
}

function namespaceOf(pathInModules: string): string | undefined {
  const [module, folder, ...rest] = pathInModules.toLowerCase().replace(/\.pp$/, '').split('/');
  if (!CODE_FOLDERS.has(folder)) return undefined;
  return rest.join() === 'init' ? module : [module, ...rest].join('::');
}

/**
 * The errors of a manifest that lies in a module, at a path such as `apache/manifests/mod/ssl.pp`: it may hold only
 * definitions, and their names must begin with the one that its path spells.
 */
export function checkModuleFile({ body }: Manifest, source: Source, pathInModules: string): readonly Diagnostic[] {
  const findings = new Findings(source);
  const namespace = namespaceOf(pathInModules);
  const checkName = (node: Expression): void => {
    if (node.kind !== 'class' && node.kind !== 'define' && node.kind !== 'function') return;
    if (namespace !== undefined && node.name.toLowerCase().startsWith(namespace)) return;
    const message = `Unacceptable location: the name '${node.name}' cannot be defined in ${pathInModules}`;
    const hint = namespace && `Names in this file must begin with '${namespace}'.`;
    findings.error('misplaced-definition', node.nameAt, message, hint);
  };
  // A brace too many lets the rest of a class out to the top level.
  const mayHaveSpilt = isDamaged(body.statements);
  for (const statement of body.statements) {
    if (!mayHaveSpilt && (!isDefinition(statement) || statement.kind === 'node')) {
      const message = `This ${labelOf(statement)} is unacceptable at the top level of a module's file`;
      findings.error('misplaced-statement', statement, message, 'Move it into a class, or into the main manifest.');
    }
    checkName(statement);
  }
  return findings.diagnostics;
}
