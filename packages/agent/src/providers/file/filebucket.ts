import fs from 'node:fs';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { piecesOf } from '../../system/digest.ts';
import { StagedFile } from '../../system/replace-file.ts';
import { ParameterReader } from '../parameter-reader.ts';
import { IN_SYNC, type Host, type Provider, type ProviderContext, type Resource } from '../provider.ts';
import { isValidChecksum, isWholeDigest } from './checksum.ts';
import type { Bucket } from './services.ts';
import type { FoundSource } from './sources.ts';
import type { FileSpec } from './spec.ts';

/** In Puppet's layout: `a/b/c/d/e/f/0/1/abcdef01…/contents`, with the files' names in `paths`. */
const localBucket = (root: string): Bucket => ({
  backUp: async (file, { hex }) => {
    const folder = path.join(root, ...hex.slice(0, 8), hex);
    fs.mkdirSync(folder, { recursive: true, mode: 0o750 });
    if (!fs.existsSync(path.join(folder, 'contents'))) {
      const staged = new StagedFile(path.join(folder, 'contents'));
      try {
        for (const piece of piecesOf(file)) staged.write(piece);
        staged.setAccess({ mode: 0o440 });
        staged.commit();
      } finally {
        staged.discard();
      }
    }
    const names = path.join(folder, 'paths');
    const known = fs.existsSync(names) && fs.readFileSync(names, 'utf8').split('\n').includes(file);
    if (!known) fs.appendFileSync(names, `${file}\n`, { mode: 0o640 });
  },
  restore: async ({ hex }) => {
    const file = path.join(root, ...hex.slice(0, 8), hex, 'contents');
    return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
  },
});

interface BucketSpec {
  readonly isRemote: boolean;
  readonly path: string | undefined;
  readonly server: string | undefined;
  readonly port: number | undefined;
}

function readBucket(resource: Resource): BucketSpec {
  const reader = new ParameterReader(resource);
  const isRemote = resource.parameters.get('path') === false;
  const local = isRemote ? undefined : reader.absolutePath('path');
  return { isRemote, path: local, server: reader.text('server'), port: reader.integer('port') };
}

export function bucketOf(resource: Resource, { files, vardir }: Host): Bucket {
  const { isRemote, path: root, server, port } = readBucket(resource);
  if (!isRemote) return localBucket(root ?? files.clientbucketdir ?? path.join(vardir, 'clientbucket'));
  if (files.remoteBucket) return files.remoteBucket(server, port);
  throw problem('no-server', `${resource.ref} is on a server, and only the agent command talks to one`);
}

/** As in Puppet, a `content` that is a checksum stands for what the file's bucket has under it. */
export function bucketSource({ content, backup }: FileSpec, context: ProviderContext): FoundSource | undefined {
  if (typeof content !== 'string' || !content.startsWith('{')) return undefined;
  const [, type = '', hex = ''] = /^\{(\w+)\}(\w+)$/.exec(content) ?? [];
  if (!isWholeDigest(type) || !isValidChecksum(type, hex)) return undefined;
  return {
    type: 'file',
    checksum: () => `{${type}}${hex}`,
    content: async () => {
      const bucket = backup === undefined ? undefined : context.resources.find('filebucket', backup);
      const bytes = bucket && (await bucketOf(bucket, context).restore({ type, hex }));
      if (bytes) return [bytes];
      throw problem(
        'not-in-bucket',
        "The content is a checksum, which the file's bucket does not have. To write it as it is, give a Binary",
      );
    },
  };
}

export const filebucketProvider = (): Provider<BucketSpec> => ({ validate: readBucket, plan: () => IN_SYNC });
