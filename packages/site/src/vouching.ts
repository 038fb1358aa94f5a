/** What `$trusted` holds beyond the certificate: the site's names for extensions, and external data. */
import fs from 'node:fs';
import path from 'node:path';
import { withOidNames, type OidNames } from '@bunraku/pki';
import { Hash, parseJson, problem, toJson, type Source, type Value } from '@bunraku/values';
import { askProgram } from './classifier/ask-program.ts';
import { classifierFailure } from './classifier/reply.ts';
import type { SiteNode } from './node.ts';

export interface ExternalTrust {
  /** An executable, or a folder of them. */
  readonly command: string;
  readonly timeoutSeconds: number;
}

function parseReply(reply: Source, origin: string): Value {
  try {
    return parseJson(reply);
  } catch {
    // The parser's message quotes the text, which may hold a secret.
    throw classifierFailure(origin, 'did not print JSON');
  }
}

function programsIn(folder: string): Map<string, string> {
  const programs = new Map<string, string>();
  for (const entry of fs.readdirSync(folder).sort()) {
    const file = path.join(folder, entry);
    const stat = fs.statSync(file, { throwIfNoEntry: false });
    if (!stat?.isFile() || !(stat.mode & 0o111)) continue;
    const { name } = path.parse(entry);
    if (programs.has(name)) throw problem('bad-setting', `There is more than one '${name}' script in ${folder}`);
    programs.set(name, file);
  }
  return programs;
}

async function externalData(node: string, { command, timeoutSeconds }: ExternalTrust): Promise<Value> {
  const ask = async (program: string): Promise<Value> => {
    const origin = `The trusted_external_command ${program}, asked about ${node},`;
    return parseReply(await askProgram([program], node, origin, timeoutSeconds), origin);
  };
  if (!fs.statSync(command, { throwIfNoEntry: false })?.isDirectory()) return ask(command);
  const answers = Array.from(programsIn(command), async ([name, program]) => [name, await ask(program)] as const);
  return new Hash(await Promise.all(answers));
}

/** A command that fails throws: it never passes for a node of which nothing is known. */
export async function vouchFor(
  node: SiteNode,
  oidNames: OidNames,
  external: ExternalTrust | undefined,
): Promise<SiteNode> {
  return {
    ...node,
    extensions: node.extensions && withOidNames(node.extensions, oidNames),
    external: external && toJson(await externalData(node.name, external)),
  };
}
