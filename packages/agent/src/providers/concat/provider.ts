import { isUtf8 } from 'node:buffer';
import { Binary, identityOf, isInteger, problem, type Value } from '@bunraku/values';
import { digestOf } from '../../system/digest.ts';
import { attributesOf } from '../changes.ts';
import { isManagedFile, readSourceBytes } from '../file/sources.ts';
import { ParameterReader } from '../parameter-reader.ts';
import { IN_SYNC, type Attributes, type Provider, type ProviderContext, type Resource } from '../provider.ts';
import { assemble, FORMATS, type Layout, type Piece } from './assemble.ts';

interface ConcatSpec extends Layout {
  readonly resource: Resource;
  readonly path: string;
  readonly isPresent: boolean;
  readonly createsEmptyFile: boolean;
  /** Read here because it may be `yes` or `no`, which a file refuses. */
  readonly ignoresPolicy: boolean | undefined;
}

const PASSED_TO_FILE = [
  'owner',
  'group',
  'mode',
  'replace',
  'backup',
  'selrange',
  'selrole',
  'seltype',
  'seluser',
  'validate_cmd',
  'show_diff',
];

const keyOf = (kind: string, value: Value | undefined): string[] =>
  value === undefined ? [] : [kind + identityOf(value)];

/** A fragment belongs to each file with which it shares a key. */
function keysOf({ type, title, parameters }: Resource): string[] {
  const names = type === 'concat_file' ? [title, parameters.get('path')] : [parameters.get('target')];
  return [...names.flatMap((name) => keyOf('name', name)), ...keyOf('tag', parameters.get('tag'))];
}

/** Finds a resource's counterparts of the other type, without a pass over all of them each time. */
function counterparts(type: string, { resources }: ProviderContext): (resource: Resource) => Resource[] {
  let indexed = 0;
  const index = new Map<string, Resource[]>();
  return (resource) => {
    const candidates = resources.ofType(type);
    for (const other of candidates.slice(indexed)) {
      for (const key of keysOf(other)) if (!index.get(key)?.push(other)) index.set(key, [other]);
    }
    indexed = candidates.length;
    return [...new Set(keysOf(resource).flatMap((key) => index.get(key) ?? []))];
  };
}

async function pieceOf(fragment: Resource, { files }: ProviderContext): Promise<Piece> {
  const reader = new ParameterReader(fragment);
  const place = { name: reader.text('name') ?? fragment.title, order: reader.text('order') ?? '10' };
  const literal = fragment.parameters.get('content');
  if (literal instanceof Binary) return { ...place, content: Buffer.from(literal.bytes) };
  if (literal !== undefined) return { ...place, content: Buffer.from(reader.text('content') ?? '') };
  const sources = reader.texts('source') ?? [];
  for (const source of sources) {
    const content = await readSourceBytes(source, files);
    if (content) return { ...place, content };
  }
  throw problem('missing-source', `Could not retrieve source(s) ${sources.join(', ')} of ${fragment.ref}`);
}

function validateFile(resource: Resource): ConcatSpec {
  const reader = new ParameterReader(resource);
  for (const name of ['validate_cmd', 'selrange', 'selrole', 'seltype', 'seluser']) reader.string(name);
  reader.matching('backup', /^/, 'a string or a boolean');
  return {
    resource,
    path: reader.absolutePath('path') ?? reader.missing('path'),
    isPresent: reader.presence() !== 'absent',
    order: reader.choice('order', ['numeric', 'alpha']) ?? 'numeric',
    format: reader.choice('format', FORMATS) ?? 'plain',
    ensureNewline: reader.flag('ensure_newline') ?? false,
    force: reader.flag('force') ?? false,
    ignoresPolicy: reader.flag('selinux_ignore_defaults'),
    createsEmptyFile: reader.flag('create_empty_file') ?? true,
  };
}

function fileParameters({ resource, isPresent, ignoresPolicy }: ConcatSpec): Attributes {
  const passed = [...resource.parameters].filter(([name]) => PASSED_TO_FILE.includes(name));
  return new Map([
    ...passed,
    ...attributesOf({ ensure: isPresent ? 'file' : 'absent', selinux_ignore_defaults: ignoresPolicy }),
  ]);
}

/** The work is done by a generated `file`, which is given its content when this resource's turn comes. */
export function concatFileProvider(context: ProviderContext): Provider<ConcatSpec> {
  const fragmentsOf = counterparts('concat_fragment', context);
  const contentOf = async (spec: ConcatSpec, fragments = fragmentsOf(spec.resource)): Promise<Buffer> => {
    const pieces = [];
    for (const fragment of fragments) pieces.push(await pieceOf(fragment, context));
    return assemble(pieces, spec);
  };
  const isManaged = (fragment: Resource): boolean =>
    new ParameterReader(fragment).texts('source')?.some((source) => isManagedFile(source, context.resources)) === true;
  const digest = async (spec: ConcatSpec): Promise<string> =>
    digestOf(
      await contentOf(
        spec,
        fragmentsOf(spec.resource).filter((fragment) => !isManaged(fragment)),
      ),
    );
  return {
    validate: validateFile,
    sourcing: { digest: async (spec) => (spec.isPresent ? digest(spec) : undefined) },
    generation: {
      generate: (spec) => [{ type: 'file', title: spec.path, parameters: fileParameters(spec) }],
      standsForGenerated: () => true,
    },
    ordering: { relations: ({ path }) => [{ kind: 'before', type: 'file', name: path }] },
    plan: async (spec) => {
      if (!spec.isPresent) return IN_SYNC;
      const fragments = fragmentsOf(spec.resource);
      const bytes = await contentOf(spec);
      const file = context.resources.find('file', spec.path);
      if (bytes.length === 0 && !spec.createsEmptyFile) {
        file?.amend(attributesOf({ ensure: 'absent' }));
      } else {
        const isSecret = fragments.some(({ sensitive }) => sensitive.has('content'));
        const content = isUtf8(bytes) ? bytes.toString() : new Binary(bytes);
        file?.amend(attributesOf({ content }), isSecret ? ['content'] : []);
      }
      return IN_SYNC;
    },
  };
}

export function concatFragmentProvider(context: ProviderContext): Provider<Resource> {
  const filesOf = counterparts('concat_file', context);
  return {
    validate: (resource) => {
      const reader = new ParameterReader(resource);
      if (!reader.has('target') && !reader.has('tag')) reader.missing("'target' or 'tag'");
      if (reader.has('content') === reader.has('source'))
        throw reader.invalid('content', "Set either 'source' or 'content'");
      reader.string('target');
      if (!(resource.parameters.get('content') instanceof Binary)) reader.string('content');
      if (!isInteger(resource.parameters.get('order') ?? null))
        reader.string('order', /^[^/:\n]*$/, "an integer, or a string without '/', ':' or a line break");
      return resource;
    },
    ordering: {
      // Only now are all files known, generated ones included.
      relations: (resource) => {
        if (filesOf(resource).length === 0) {
          const target = new ParameterReader(resource).text('target') ?? '';
          resource.log('warning', `Target Concat_file with path or title '${target}' not found in the catalog`);
        }
        return [];
      },
    },
    plan: () => IN_SYNC,
  };
}
