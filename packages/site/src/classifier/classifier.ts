import fs from 'node:fs';
import path from 'node:path';
import type { SecureContext } from 'node:tls';
import { messageOf, problem, readSource, type Log, type Source } from '@bunraku/values';
import { askProgram } from './ask-program.ts';
import { askUrl } from './ask-url.ts';
import { mergeDocuments } from './document.ts';
import { matchingDocuments, readGroups, type FactsProvider, type Group } from './groups.ts';
import { readDocument } from './read-document.ts';
import { classifierFailure } from './reply.ts';

export interface ClassifierOptions {
  /** The path of a file or an executable, an HTTP(S) URL, or a command with its arguments. */
  readonly source: string | readonly string[] | undefined;
  /** 0 for no limit. */
  readonly timeoutSeconds: number;
  /** Whom to trust, and which certificate to show, when the source is an HTTPS URL. */
  readonly secureContext?: () => SecureContext | undefined;
  readonly log?: Log;
  /** An entry here wins over `source`. */
  readonly store?: { readonly classifications: { get(node: string): Promise<string | undefined> } } | undefined;
}

export interface Classifier {
  /** The node's ENC document as JSON. Undefined only if there is neither a source nor a stored entry. */
  classify(node: string, facts: FactsProvider): Promise<string | undefined>;
}

type Classify = (node: string, facts: FactsProvider) => Promise<string>;

function fromReplies(name: string, ask: (node: string, origin: string) => Promise<Source>, log?: Log): Classify {
  return async (node) => {
    const origin = `The classifier ${name}, asked about ${node},`;
    return mergeDocuments([readDocument(await ask(node, origin), 'reply', origin, log)]);
  };
}

function fromCommand(command: readonly string[], { timeoutSeconds, log }: ClassifierOptions): Classify {
  return fromReplies(command[0] ?? '', (node, origin) => askProgram(command, node, origin, timeoutSeconds), log);
}

function fromUrl(url: string, { timeoutSeconds, secureContext = () => undefined, log }: ClassifierOptions): Classify {
  const withoutSecrets = url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/, '');
  return fromReplies(withoutSecrets, (node, origin) => askUrl(url, node, origin, timeoutSeconds, secureContext), log);
}

function statOf(file: string, origin: string): fs.Stats {
  try {
    return fs.statSync(file);
  } catch (error) {
    throw classifierFailure(origin, `cannot be read: ${messageOf(error)}`);
  }
}

/** Looks at the file for every node, so that a change takes effect at once. */
function fromPath(file: string, options: ClassifierOptions): Classify {
  const origin = `The classifier ${file}`;
  const asProgram = fromCommand([file], options);
  let known: { version: string; groups: Group[] } | undefined;

  function load(): Group[] {
    const source = readSource(file);
    if (source.text.startsWith('#!')) throw classifierFailure(origin, 'is not executable', `Run chmod +x on it.`);
    return readGroups(readDocument(source, 'file', origin, options.log), origin);
  }

  return async (node, facts) => {
    const stat = statOf(file, origin);
    // Data files often have execute bits, after a stay on another kind of file system.
    if (stat.isFile() && stat.mode & 0o111 && !/\.(ya?ml|json)$/i.test(file)) return asProgram(node, facts);
    const version = `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;
    if (known?.version !== version) known = { version, groups: load() };
    const documents = await matchingDocuments(known.groups, node, facts);
    if (documents.length > 0) return mergeDocuments(documents);
    throw problem('unclassified-node', `${origin} has no group for ${node}`, {
      hint: "A group without 'match' takes every node.",
    });
  };
}

function fromSource(options: ClassifierOptions): Classify | undefined {
  const { source } = options;
  if (source === undefined) return undefined;
  if (typeof source !== 'string') return fromCommand(source, options);
  return /^https?:\/\//i.test(source) ? fromUrl(source, options) : fromPath(path.resolve(source), options);
}

/** A source that is silent, fails or times out throws; it never passes for a node without classes. */
export function createClassifier(options: ClassifierOptions): Classifier {
  const classify = fromSource(options);
  return {
    classify: async (node, facts) => (await options.store?.classifications.get(node)) ?? classify?.(node, facts),
  };
}
