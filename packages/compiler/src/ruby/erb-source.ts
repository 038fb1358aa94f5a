/** What can be told about an ERB template without running it. Every guess errs towards sending more. */
import type { Host } from '@bunraku/host';
import { textOf } from '@bunraku/values';
import { CodeSource } from './code-source.ts';

export interface ErbSource {
  readonly code: CodeSource;
  /** The instance variables that it mentions; undefined when it may reach any. */
  readonly variables: readonly string[] | undefined;
  /** The keys of `@facts`, when it only ever reads that hash by literal keys. */
  readonly factKeys: readonly string[] | undefined;
  /** The variables that it asks `scope` for by a literal name. */
  readonly scopeReads: readonly string[];
}

const MAX_TEMPLATE_BYTES = 64 * 2 ** 20;
const CODE = /<%(?![%#])([^]*?)(?:(?<!%)%>|$)/g;
const INSTANCE_VARIABLE = /@([a-z_]\w*)/gi;
const REFLECTION = /\b(?:instance_variable\w*|(?:instance_)?eval|binding)\b/;
const FACTS = /@facts\b(?:\[\s*['"]([\w.-]+)['"]\s*\](?!\s*[-+|&]*=[^=~]))?/g;
const SCOPE_READ = /\bscope(?:\[|\.lookupvar[( ])\s*['"]([\w:]+)['"]/g;
const WHOLE_SCOPE = /\bto_hash\b(?!\[[^[\]]*\](?!\s*[-+|&]*=[^=~])|\.(?:has_key|key|include)\?)/;

const captured = (code: string, pattern: RegExp): (string | undefined)[] => [
  ...new Set(Array.from(code.matchAll(pattern), (match) => match[1])),
];

export function studyErb(file: string | undefined, text: string): ErbSource {
  const code = Array.from(text.matchAll(CODE), (match) => match[1]).join('\n');
  const factKeys = captured(code, FACTS);
  const variables = REFLECTION.test(code) ? undefined : (captured(code, INSTANCE_VARIABLE) as string[]);
  const readsScopeByKey = variables !== undefined && !WHOLE_SCOPE.test(code) && !/\bdef\b/.test(code);
  return {
    code: new CodeSource('Template', file, text, [variables ?? null, readsScopeByKey]),
    variables,
    factKeys: factKeys.every((key) => key !== undefined) ? factKeys : undefined,
    scopeReads: (captured(code, SCOPE_READ) as string[]).filter((name) => !/^(?:::)?facts$/.test(name)),
  };
}

export function readErb(file: string, host: Host): ErbSource {
  const bytes = host.readBytes(file, MAX_TEMPLATE_BYTES);
  // Stray bytes are kept, as in Puppet. In UTF-16 no tag would be found, so that is refused.
  const isUtf16 = /^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2));
  return studyErb(file, isUtf16 ? host.readSource(file).text : textOf(bytes).replace(/^\ufeff/, ''));
}
