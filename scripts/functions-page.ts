// Prints docs/reference/functions.md from the functions' declarations:
//   node scripts/run-typescript.js scripts/functions-page.ts > docs/reference/functions.md
import { fallbackFunctions } from '../packages/compiler/src/functions/index.ts';
import { shippedFunctions } from '../packages/compiler/src/linker/shipped-functions.ts';
import { describeSignature, type BuiltinFunction } from '../packages/compiler/src/runtime/define.ts';

const INTRODUCTION = `# Functions

The functions that every manifest can call. Modules add their own, in Puppet or [in Ruby](ruby.md).
In a signature, brackets mark what may be left out, \`…\` an argument that repeats and \`|$a| { … }\` a block. The first
signature that fits a call is used. \`f($x, $y)\` can also be written \`$x.f($y)\`.

This page is printed by \`scripts/functions-page.ts\`.`;

function entry({ name, doc, signatures }: BuiltinFunction): string {
  const forms = signatures.map((form) => `${describeSignature(name, form)} >> ${form.returns.toString()}`);
  return [`## ${name}`, doc, ...(forms.length > 0 ? [['```', ...forms, '```'].join('\n')] : [])].join('\n\n');
}

const functions = [...shippedFunctions.values(), ...fallbackFunctions.values()].sort((left, right) =>
  left.name < right.name ? -1 : 1,
);
const index = functions.map(({ name }) => `[${name}](#${name})`).join(' ·\n');
console.log([INTRODUCTION, index, ...functions.map(entry)].join('\n\n'));
