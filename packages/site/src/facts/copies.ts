/** A node's facts as files, where Puppet Server leaves them for a classifier program such as Foreman's. */
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Hash, messageOf, problem, toJson } from '@bunraku/values';
import { toYaml } from '@bunraku/values/yaml';

export interface FactsFolder {
  readonly folder: string;
  readonly format: 'json' | 'yaml';
  /** For a server that runs as root, and a program that does not stay root. */
  readonly owner?: { readonly uid: number; readonly gid: number } | undefined;
}

function makeFolder(folder: string, owner: FactsFolder['owner']): void {
  const first = fs.mkdirSync(folder, { recursive: true, mode: 0o750 });
  if (first === undefined || !owner) return;
  for (let made = folder; made.length >= first.length; made = path.dirname(made))
    fs.lchownSync(made, owner.uid, owner.gid);
}

function replace(file: string, text: string, owner: FactsFolder['owner']): void {
  const staged = path.join(path.dirname(file), `.${randomUUID()}`);
  try {
    fs.writeFileSync(staged, text, { mode: 0o640, flag: 'wx' });
    if (owner) fs.lchownSync(staged, owner.uid, owner.gid);
    fs.renameSync(staged, file);
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

/** False if there was none. */
export function removeFactCopies(name: string, folders: readonly FactsFolder[]): boolean {
  const files = name.includes('/') ? [] : folders.map(({ folder, format }) => path.join(folder, `${name}.${format}`));
  try {
    const present = files.filter((file) => fs.lstatSync(file, { throwIfNoEntry: false }));
    for (const file of present) fs.rmSync(file, { force: true });
    return present.length > 0;
  } catch (error) {
    throw problem('cannot-remove-facts', `Cannot remove the classifier's facts of ${name}: ${messageOf(error)}`);
  }
}

export function copyFacts(name: string, values: Hash, folders: readonly FactsFolder[]): void {
  if (name.includes('/')) throw problem('bad-facts', `The name ${name} cannot be that of a file of facts`);
  const document = Hash.of({ name, values, timestamp: new Date().toISOString() });
  for (const { folder, format, owner } of folders) {
    const text =
      format === 'json' ? toJson(document) : toYaml(document).replace(/^---/, '--- !ruby/object:Puppet::Node::Facts');
    try {
      makeFolder(folder, owner);
      replace(path.join(folder, `${name}.${format}`), text, owner);
    } catch (error) {
      // The classifier would otherwise go by old facts.
      throw problem('cannot-copy-facts', `Cannot write the facts for the classifier in ${folder}: ${messageOf(error)}`);
    }
  }
}
