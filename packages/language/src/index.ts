export type * from './ast.ts';
export { applyStrictness, checkModuleFile } from './checks/in-context.ts';
export { firstVariable, forEachChild } from './children.ts';
export { firstError } from './findings.ts';
export { heredocFault, parseManifest, parseTemplate, type ParseResult } from './parse.ts';
