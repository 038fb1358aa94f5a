import { posix } from 'node:path';
import type { CatalogResource } from '../catalog.ts';
import type { CatalogLookup } from '../resource-schema.ts';
import { defineSchema, isAccountName, nameOf, parameter, property, textsOf } from './define.ts';

function withoutTrailingSlashes(title: string): string {
  if (!title.endsWith('/')) return title;
  let end = title.length;
  while (end > 1 && title[end - 1] === '/') end--;
  // A drive's root, such as `C:/`, keeps its slash as `/` does.
  return title.slice(0, end > 1 && title[end - 1] === ':' ? end + 1 : end);
}

/** One spelling for each path, so that `/a//b/` and `/a/b` are the same resource. */
export const canonicalPath = (path: string): string =>
  withoutTrailingSlashes(path.startsWith('/') && /\/[/.]/.test(path) ? posix.normalize(path) : path);

function findAncestor(path: string, catalog: CatalogLookup): CatalogResource | undefined {
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
    const found = catalog.find('file', path.slice(0, end));
    if (found) return found;
  }
  return path === '/' ? undefined : catalog.find('file', '/');
}

/** The last answer, since neighbours mostly share a folder. It holds until the catalog gains a file. */
const lastAncestors = new WeakMap<
  CatalogLookup,
  { folder: string; files: number; found: CatalogResource | undefined }
>();

function nearestManagedAncestor(path: string, catalog: CatalogLookup): CatalogResource | undefined {
  const folder = path.slice(0, path.lastIndexOf('/') + 1);
  if (folder.length <= 1) return findAncestor(path, catalog);
  const files = catalog.ofType('file').length;
  let last = lastAncestors.get(catalog);
  if (last?.folder !== folder || last.files !== files)
    lastAncestors.set(catalog, (last = { folder, files, found: findAncestor(path, catalog) }));
  return last.found;
}

const targetsOf = (resource: CatalogResource): string[] => [
  ...textsOf(resource, 'target'),
  ...textsOf(resource, 'ensure').filter((it) => it.includes('/')),
];

function accountOf(
  resource: CatalogResource,
  attribute: string,
  type: string,
  catalog: CatalogLookup,
): CatalogResource | undefined {
  const name = textsOf(resource, attribute)[0];
  return name !== undefined && isAccountName(name) ? catalog.find(type, name) : undefined;
}

export const file = defineSchema('file', {
  doc: 'A file, directory or symbolic link, with its content, owner and mode.',
  namevars: ['path'],
  parseTitle: (title) =>
    title === '' ? undefined : new Map<string, string>().set('path', withoutTrailingSlashes(title)),
  attributes: {
    path: parameter('The absolute path.'),
    ensure: property('`present`, `absent`, `file`, `directory` or `link`; any other value is the target of a link.'),
    content: property('The exact content. A valid checksum stands for what the filebucket has under it.'),
    checksum_value: property('The checksum that the content of `source` is known to have.'),
    target: property('Where a link points.'),
    owner: property('The owning user, by name or number.'),
    group: property('The owning group, by name or number.'),
    mode: property('Permissions as a string, octal (`0644`) or symbolic (`u=rw,go=r`).'),
    type: property('The kind of file. Read-only.'),
    seluser: property('The user part of the SELinux context.'),
    selrole: property('The role part of the SELinux context.'),
    seltype: property('The type part of the SELinux context.'),
    selrange: property('The range part of the SELinux context.'),
    ctime: property('When the inode last changed. Read-only.'),
    mtime: property('When the content last changed. Read-only.'),
    backup: parameter('Where replaced content goes: `false`, a filebucket, or a suffix that starts with a dot.'),
    recurse: parameter("Whether to manage a directory's content: `true`, `false`, or `remote` for the source's only."),
    recurselimit: parameter('How many levels deep recursion goes.'),
    max_files: parameter('Fail when recursion finds more files than this; 0 warns past 1,000, and -1 never does.'),
    replace: parameter('Whether the content of an existing file may be replaced.'),
    force: parameter('Whether a directory may be removed or replaced.'),
    ignore: parameter('Shell patterns for names that recursion passes over.'),
    links: parameter('`manage` treats a link as a link; `follow` works on what it points to.'),
    purge: parameter('Whether recursion removes unmanaged files.'),
    sourceselect: parameter('With several sources, copy the `first` directory that exists, or `all` of them.'),
    show_diff: parameter('Whether a change of content may be shown as a diff.'),
    staging_location: parameter('The directory in which new content is written and validated.'),
    validate_cmd: parameter('A command that must accept new content before it is put in place.'),
    validate_replacement: parameter('What stands for the path in `validate_cmd`; `%` by default.'),
    provider: parameter('`posix`.'),
    checksum: parameter(
      'How content is compared with its source; `sha256` by default. `etag` takes an ETag that looks like a digest for one.',
    ),
    source: parameter('Where content is copied from: a `puppet:`, `file:` or HTTP URL or a path, or a list to try.'),
    source_permissions: parameter("Whether to copy the source's owner and mode: `ignore`, `use`, `use_when_creating`."),
    selinux_ignore_defaults: parameter("Whether to leave out the policy's default SELinux context."),
  },
  autorequire: (resource, catalog) => {
    const ensure = resource.parameters.get('ensure');
    const mayLink = resource.parameters.has('target') || typeof ensure !== 'string' || ensure.includes('/');
    return [
      nearestManagedAncestor(canonicalPath(nameOf(resource, 'path')), catalog),
      ...(mayLink ? targetsOf(resource).map((target) => catalog.find('file', target)) : []),
      accountOf(resource, 'owner', 'user', catalog),
      accountOf(resource, 'group', 'group', catalog),
    ];
  },
});

export const tidy = defineSchema('tidy', {
  doc: 'Removes unmanaged files by age, size or name.',
  namevars: ['path'],
  isomorphic: false,
  attributes: {
    path: parameter('The file or directory to tidy.'),
    recurse: parameter('`true`, `false`, or how many levels to descend.'),
    max_files: parameter('Fail when more files than this are found; 0 warns past 1,000, and -1 never does.'),
    matches: parameter('Shell patterns, one of which a name must match. Needs `recurse`.'),
    backup: parameter('Has no effect, as in Puppet. The journal keeps what is removed.'),
    age: parameter('Remove files at least this old: a number and `s`, `m`, `h`, `d` (the default) or `w`.'),
    size: parameter('Remove files at least this large: a number and `b`, `k` (the default), `m`, `g` or `t`.'),
    type: parameter('The time that `age` looks at: `atime` (the default), `mtime` or `ctime`.'),
    rmdirs: parameter('Whether empty directories are removed too.'),
  },
});

export const filebucket = defineSchema('filebucket', {
  doc: "A place that keeps replaced content, named by a file's `backup`.",
  attributes: {
    name: parameter("The bucket's name."),
    server: parameter('The server of a remote bucket.'),
    port: parameter("That server's port."),
    path: parameter('The directory of a local bucket, or `false` for a remote one.'),
  },
});
