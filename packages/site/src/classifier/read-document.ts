import {
  closestName,
  DiagnosticError,
  fromRichData,
  logEntryOf,
  parseJson,
  problem,
  Source,
  stringify,
  warningDiagnostic,
  type Hash,
  type Log,
  type Value,
} from '@bunraku/values';
import { parseYaml, toYaml } from '@bunraku/values/yaml';
import { DOCUMENT_KEYS, mergeDocuments } from './document.ts';
import { checkDocument, type DocumentKind } from './schema.ts';

/** JSON is tried first, because Ruby's YAML reads some of it differently: `1e3` is a string there. */
function parseEither(source: Source): Value {
  if (!/^\s*(?:\{|\/[/*])/.test(source.text)) return parseYaml(source);
  try {
    return parseJson(source);
  } catch (error) {
    if (source.path?.endsWith('.json')) throw error;
    return parseYaml(source);
  }
}

function parse(source: Source, origin: string): Value {
  try {
    return fromRichData(parseEither(source));
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    const message = `${origin} gave neither YAML nor JSON: ${error.message}`;
    throw new DiagnosticError({ ...error.diagnostic, code: 'bad-classification', message });
  }
}

/** Extra keys only get a warning, unless they suggest that the node would come out emptier than was meant. */
function checkExtraKeys(document: Hash, known: readonly string[], origin: string, log: Log | undefined): void {
  const extra = [...document.keys()].map((key) => stringify(key)).filter((key) => !known.includes(key));
  for (const key of extra) {
    const meant = closestName(key, known);
    if (meant !== undefined || extra.length === document.size) {
      throw problem('bad-classification', `${origin} gave an invalid classification: the key '${key}' is unknown`, {
        hint: meant ? `Did you mean '${meant}'?` : `The keys are ${known.join(', ')}.`,
      });
    }
    log?.(logEntryOf(warningDiagnostic('ignored-key', `${origin} gave the key '${key}', which has no effect`)));
  }
}

/** Parses and checks a classifier's YAML or JSON. `origin` begins each message: "The classifier /usr/bin/enc". */
export function readDocument(source: Source, kind: DocumentKind, origin: string, log?: Log): Hash {
  const document = parse(source, origin);
  if (document === null) {
    throw problem('silent-classifier', `${origin} gave an empty answer`, {
      hint: "For a node with no classes, it must say 'classes: {}'.",
    });
  }
  checkDocument(document, kind, origin);
  checkExtraKeys(document, kind === 'file' ? [...DOCUMENT_KEYS, 'groups'] : DOCUMENT_KEYS, origin, log);
  return document;
}

/** Checks a classification that an administrator sent as YAML or JSON, and gives the JSON to store. */
export function canonicalClassification(text: string): string {
  return mergeDocuments([readDocument(new Source(undefined, text.replace(/^\ufeff/, '')), 'entry', 'The request')]);
}

/** The same document as Puppet's `external_nodes` expects it. */
export function toEncYaml(json: string): string {
  const [, type] = /"__ptype":"(?!Hash")([\w:]+)"/.exec(json) ?? [];
  if (type) throw problem('not-enc-yaml', `ENC YAML has no form for the ${type} value in this classification`);
  return toYaml(fromRichData(parseJson(new Source(undefined, json))));
}
