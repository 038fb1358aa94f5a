import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Source } from '@bunraku/values';
import type { Manifest, Template } from '../syntax/ast.ts';
import { parseManifest, parseTemplate, type ParseResult } from '../syntax/parse.ts';

/** Raise it whenever the tree's shape, the grammar or a check changes. */
const FORMAT_VERSION = 3;
const MAX_UNUSED_DAYS = 30;
const DIGEST_LENGTH = 64;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * Parsed code, kept on disk under the digest of its text. The cache only ever saves time: an entry that is
 * missing, damaged or cannot be written means that the text is parsed.
 */
export class ParseCache {
  private readonly folder: string | undefined;
  private prepared = false;

  constructor(directory: string | undefined) {
    this.folder = directory === undefined ? undefined : path.join(directory, `parsed-v${FORMAT_VERSION}`);
  }

  manifest(source: Source): ParseResult<Manifest> {
    return this.fetch(source, 'pp', parseManifest);
  }

  template(source: Source): ParseResult<Template> {
    // An inline template may be different text on every call.
    return source.path === undefined ? parseTemplate(source) : this.fetch(source, 'epp', parseTemplate);
  }

  private fetch<Tree>(source: Source, kind: string, parse: (source: Source) => ParseResult<Tree>): ParseResult<Tree> {
    if (this.folder === undefined) return parse(source);
    const name = `${digest(source.text)}.${kind}`;
    const stored = read<Tree>(this.folder, name);
    if (stored) {
      // The same text may have been stored from another file.
      const diagnostics = stored.diagnostics.map((each) => ({ ...each, place: { ...each.place, file: source.path } }));
      return { tree: stored.tree, diagnostics };
    }
    const result = parse(source);
    if (result.tree) this.write(this.folder, name, JSON.stringify(result));
    return result;
  }

  private write(folder: string, name: string, json: string): void {
    try {
      if (!this.prepared) {
        this.prepared = true;
        // Manifests may hold secrets.
        fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
        removeUnused(folder);
      }
      const draft = path.join(folder, `${randomUUID()}.draft`);
      fs.writeFileSync(draft, digest(name + json) + json, { mode: 0o600, flag: 'wx' });
      fs.renameSync(draft, path.join(folder, name));
    } catch {
      // A full or read-only disk must not stop a compile.
    }
  }
}

function read<Tree>(folder: string, name: string): ParseResult<Tree> | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path.join(folder, name), 'r');
    // An entry is code that will run, so one that another user could have written is not believed.
    if (fs.fstatSync(descriptor).uid !== process.geteuid?.()) return undefined;
    const entry = fs.readFileSync(descriptor, 'utf8');
    const json = entry.slice(DIGEST_LENGTH);
    return entry.startsWith(digest(name + json)) ? (JSON.parse(json) as ParseResult<Tree>) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

function removeUnused(folder: string): void {
  const oldest = Date.now() - MAX_UNUSED_DAYS * 86_400_000;
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    const stat = fs.statSync(file, { throwIfNoEntry: false });
    if (stat && Math.max(stat.atimeMs, stat.mtimeMs) < oldest) fs.rmSync(file, { force: true });
  }
}
