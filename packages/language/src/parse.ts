import { messageOf, parseJson, Source, type Diagnostic } from '@bunraku/values';
import type { Heredoc, Manifest, Template } from './ast.ts';
import { checkTree } from './checks/check-tree.ts';
import { FatalFinding, Findings, firstError } from './findings.ts';
import { Grammar } from './grammar/grammar.ts';
import { tokenize, type Language } from './lexer/tokenize.ts';
import { findRunaway, upToRunaway, withoutRunaway } from './runaway-string.ts';

export interface ParseResult<Tree> {
  /** With an `invalid` node for each statement that has a syntax error. It must not be run if there is any error. */
  readonly tree: Tree;
  readonly diagnostics: readonly Diagnostic[];
}

/** How many heredocs of code may lie inside one another. */
const MAX_EMBEDDING = 16;
/** Each missing quote has the whole text read again. */
const MAX_REPAIRS = 8;

const NO_TREE: Template = { body: { kind: 'block', offset: 0, length: 0, statements: [] } };

/** `text` is the source's, or that with some of its faults blanked out. */
function parse(
  source: Source,
  language: Language,
  embedding: number,
  text = source.text,
  repairs = 0,
): ParseResult<Template> {
  const findings = new Findings(source);
  const checkHeredoc = (node: Heredoc): void => {
    if (node.text.kind !== 'string') return;
    const fault = heredocFault(node.syntax, node.text.value, embedding + 1);
    if (fault !== undefined) findings.error('invalid-heredoc-text', node.text, fault);
  };
  const tokens = tokenize(text, language, findings);
  try {
    const grammar = new Grammar(text, tokens, findings);
    const tree = grammar[language]();
    const runaway = findings.hasErrors ? findRunaway(text, tokens) : undefined;
    const known = runaway === undefined ? undefined : upToRunaway(source, findings.diagnostics, runaway);
    if (runaway !== undefined && known) {
      if (repairs === MAX_REPAIRS) return { tree: NO_TREE, diagnostics: known };
      const { tree: repaired, diagnostics } = parse(
        source,
        language,
        embedding,
        withoutRunaway(text, runaway),
        repairs + 1,
      );
      const later = diagnostics.filter(({ place }) => place!.line! > source.lineAt(runaway));
      return { tree: repaired, diagnostics: [...known, ...later] };
    }
    if (grammar.isSound) checkTree(tree, language, findings, checkHeredoc);
    return { tree, diagnostics: findings.diagnostics };
  } catch (error) {
    if (!(error instanceof FatalFinding)) throw error;
    findings.add(error.finding);
    return { tree: NO_TREE, diagnostics: findings.diagnostics };
  }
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
      return firstError(diagnostics)?.message;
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
