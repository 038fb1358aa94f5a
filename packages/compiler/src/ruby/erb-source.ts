/** What can be told about an ERB template without running it. Every guess errs towards sending more. */
import type { Host } from '@bunraku/host';

export interface ErbSource {
  /** Undefined for `inline_template`. */
  readonly file: string | undefined;
  readonly text: string;
  /** The instance variables that it mentions; undefined when it may reach any. */
  readonly variables: readonly string[] | undefined;
  /** The keys of `@facts`, when it only ever reads that hash by literal keys. */
  readonly factKeys: readonly string[] | undefined;
  /** The variables that it asks `scope` for by a literal name. */
  readonly scopeReads: readonly string[];
  /** The variables that it sets by a literal name. */
  readonly scopeWrites: readonly string[];
  /** Whether it asks `scope` for every variable. */
  readonly listsScope: boolean;
  /** The templates that it renders by a literal name. */
  readonly nested: readonly string[];
  /** Whether it may change a string, array or hash in place. */
  readonly mutates: boolean;
}

const CODE = /<%(?![%#])([^]*?)(?:(?<!%)%>|$)/g;
const INSTANCE_VARIABLE = /@([a-z_]\w*)/gi;
const REFLECTION = /\b(?:instance_variable\w*|(?:instance_)?eval|binding)\b/;
const FACTS = /@facts\b(?:\[\s*['"]([\w.-]+)['"]\s*\](?!\s*[-+|&]*=[^=~]))?/g;
const SCOPE_READ = /\bscope(?:\[|\.lookupvar[( ])\s*['"]([\w:]+)['"]/g;
const SCOPE_WRITE = /\bscope\.setvar[( ]\s*['"]([a-z_]\w*)['"]/g;
const NESTED = /\bscope\.(?:function_template\(|call_function\(['"]template['"],)\s*\[\s*['"]([\w./-]+)['"]/g;
const MUTATION =
  /\w!(?!=)|<<|\]\s*[-+*/|&]{0,2}=(?![=~>])|[.:](?:append|clear|concat|delete\w*|fill|insert|keep_if|pop|prepend|push|replace|shift|store|unshift|update)\b/;

const captured = (code: string, pattern: RegExp): (string | undefined)[] => [
  ...new Set(Array.from(code.matchAll(pattern), (match) => match[1])),
];

export function studyErb(file: string | undefined, text: string): ErbSource {
  const code = Array.from(text.matchAll(CODE), (match) => match[1]).join('\n');
  const factKeys = captured(code, FACTS);
  return {
    file,
    text,
    variables: REFLECTION.test(code) ? undefined : (captured(code, INSTANCE_VARIABLE) as string[]),
    factKeys: factKeys.every((key) => key !== undefined) ? factKeys : undefined,
    scopeReads: (captured(code, SCOPE_READ) as string[]).filter((name) => !/^(?:::)?facts$/.test(name)),
    scopeWrites: captured(code, SCOPE_WRITE) as string[],
    listsScope: code.includes('scope.to_hash'),
    nested: captured(code, NESTED) as string[],
    mutates: MUTATION.test(code),
  };
}

export const readErb = (file: string, host: Host): ErbSource => studyErb(file, host.readSource(file).text);
