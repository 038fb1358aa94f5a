/** `.fixtures.yml`, as puppetlabs_spec_helper reads it. */
import fs from 'node:fs';
import path from 'node:path';
import type { WantedModule } from '@bunraku/fleet/modules';
import { Hash, problem, readSource, stringify, type Value } from '@bunraku/values';
import { parseYaml } from '@bunraku/values/yaml';

export interface Fixtures {
  readonly modules: readonly WantedModule[];
  /** Whole paths, by the module's name. */
  readonly links: ReadonlyMap<string, string>;
}

const hashOf = (value: Value | undefined): Hash => (value instanceof Hash ? value : Hash.EMPTY);

export function readFixtures(root: string): Fixtures {
  const names = [process.env.FIXTURES_YML ?? [], '.fixtures.yml', '.fixtures.yaml'].flat();
  const file = names.map((name) => path.resolve(root, name)).find((candidate) => fs.existsSync(candidate));
  if (file === undefined) return { modules: [], links: new Map() };
  const document = hashOf(parseYaml(readSource(file)));
  const refuse = (message: string): never => {
    throw problem('bad-fixtures', message, { at: { file } });
  };

  /** An entry is its source alone, or a hash that has it as `repo`. */
  const entries = (kind: string): { name: string; source: string; field: (key: string) => string | undefined }[] =>
    Array.from(hashOf(hashOf(document.get('fixtures')).get(kind)), ([key, entry]) => {
      const name = stringify(key);
      const fields = hashOf(hashOf(document.get('defaults')).get(kind)).merge(
        entry instanceof Hash ? entry : Hash.of({ repo: entry }),
      );
      const field = (which: string): string | undefined => stringify(fields.get(which) ?? '') || undefined;
      if (!/^[\w-]+$/.test(name)) refuse(`'${name}' cannot be the name of a fixture`);
      for (const which of ['subdir', 'target'])
        if (field(which)) refuse(`The fixture ${name} has '${which}', which is not supported`);
      if ((field('scm') ?? 'git') !== 'git') refuse(`The fixture ${name} is not in git, which is not supported`);
      return { name, source: field('repo') ?? refuse(`The fixture ${name} has no repo`), field };
    });

  const fromGit = entries('repositories').map(({ name, source, field }): WantedModule => {
    const refs = [field('ref')?.replace(/^origin\//, '') ?? field('branch') ?? 'HEAD'];
    return { name, folder: name, at: { file }, wanted: { kind: 'git', url: source, refs } };
  });
  const fromForge = entries('forge_modules').map(({ name, source, field }): WantedModule => {
    const forge = /--module_repository[= ]+(\S+)/.exec(field('flags') ?? '')?.[1];
    const wanted = { kind: 'forge', slug: source.replace('/', '-'), version: field('ref'), forge } as const;
    return { name, folder: name, at: { file }, wanted };
  });
  const links = entries('symlinks').map(
    ({ name, source }) => [name, path.resolve(root, source.replaceAll('#{source_dir}', root))] as const,
  );
  return { modules: [...fromGit, ...fromForge], links: new Map(links) };
}
