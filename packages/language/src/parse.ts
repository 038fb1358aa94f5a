import { messageOf, parseJson, Source, type Diagnostic } from '@bunraku/values';
import type { Heredoc, Manifest, Template } from './ast.ts';
import { checkTree } from './checks/check-tree.ts';
import { FatalFinding, Findings } from './findings.ts';
import { UnexpectedToken } from './grammar/base.ts';
import { describeUnexpected } from './grammar/describe-unexpected.ts';
import { Grammar } from './grammar/grammar.ts';
import { tokenize, type Language } from './lexer/tokenize.ts';

export interface ParseResult<Tree> {
  /** Undefined if any diagnostic is an error. */
  readonly tree: Tree | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** How many heredocs of code may lie inside one another. */
const MAX_EMBEDDING = 16;

let grammar: Grammar | undefined;

function readTree(source: Source, language: Language, findings: Findings): Template {
  // First, because building the grammar numbers the token types.
  grammar ??= Grammar.build();
  const { tokens, failure } = tokenize(source.text, language, findings);
  try {
    return grammar.run(grammar[language], tokens, findings);
  } catch (error) {
    if (!(error instanceof UnexpectedToken)) throw error;
    throw failure && error.token === tokens.at(-1) ? failure : new FatalFinding(describeUnexpected(error, tokens));
  }
}

function parse(source: Source, language: Language, embedding: number): ParseResult<Template> {
  const findings = new Findings(source);
  const checkHeredoc = (node: Heredoc): void => {
    if (node.text.kind !== 'string') return;
    const fault = heredocFault(node.syntax, node.text.value, embedding + 1);
    if (fault !== undefined) findings.error('invalid-heredoc-text', node.text, fault);
  };
  try {
    const tree = readTree(source, language, findings);
    checkTree(tree, language, findings, checkHeredoc);
    if (!findings.hasErrors) return { tree, diagnostics: findings.diagnostics };
  } catch (error) {
    if (!(error instanceof FatalFinding)) throw error;
    findings.add(error.finding);
  }
  return { tree: undefined, diagnostics: findings.diagnostics };
}

export const parseManifest = (source: Source): ParseResult<Manifest> => parse(source, 'manifest', 0);

export const parseTemplate = (source: Source): ParseResult<Template> => parse(source, 'template', 0);

function faultIn(format: string | undefined, text: string, embedding: number): string | undefined {
  switch (format) {
    case 'json':
      try {
        parseJson(new Source(undefined, text));
        return undefined;
      } catch (error) {
        return messageOf(error);
      }
    case 'base64': {
      const packed = text.replaceAll(/[ \t\r\n]/g, '');
      return Buffer.from(packed, 'base64').toString('base64') === packed ? undefined : 'wrong characters or padding';
    }
    case 'pp':
    case 'epp': {
      if (embedding > MAX_EMBEDDING) return `heredocs of code are nested more than ${MAX_EMBEDDING} levels deep`;
      const { diagnostics } = parse(new Source(undefined, text), format === 'pp' ? 'manifest' : 'template', embedding);
      return diagnostics.find(({ severity }) => severity === 'error')?.message;
    }
    default:
      return undefined;
  }
}

/**
 * Why `text` is not in the syntax that its heredoc names, such as `json` or `schema+json`. As in Puppet, a syntax
 * without a checker is a mere label. The parser asks about literal text; the evaluator asks after interpolating.
 */
export function heredocFault(syntax: string, text: string, embedding = 0): string | undefined {
  const fault = faultIn(syntax.split('+').at(-1), text, embedding);
  return fault && `Invalid produced text having syntax '${syntax}': ${fault}`;
}
