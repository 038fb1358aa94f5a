import fs from 'node:fs';
import path from 'node:path';
import { MODULE_NAME, type EnvironmentLayout } from '@bunraku/compiler/layout';

/** Foreman's installer, among others, puts its processor beside Puppet's own. */
const PUPPET_LIBRARIES = [
  '/opt/puppetlabs/puppet/lib/ruby/vendor_ruby',
  '/usr/lib/ruby/vendor_ruby',
  '/usr/share/ruby/vendor_ruby',
];

export interface ProcessorCode {
  readonly file: string;
  readonly layout: EnvironmentLayout | undefined;
  /** The `lib` folders of that environment's modules. */
  readonly libraries: readonly string[];
}

function librariesOf({ modulepath }: EnvironmentLayout): string[] {
  const modules = new Map<string, string>();
  for (const folder of modulepath.filter((each) => fs.existsSync(each))) {
    for (const name of fs.readdirSync(folder).sort()) {
      if (MODULE_NAME.test(name) && !modules.has(name)) modules.set(name, path.join(folder, name, 'lib'));
    }
  }
  return [...modules.values()].filter((library) => fs.existsSync(library));
}

/** In the first environment whose modules have it, or else in an installed Puppet. */
export function findProcessor(name: string, layouts: readonly EnvironmentLayout[]): ProcessorCode | undefined {
  const fileIn = (libraries: readonly string[]): string | undefined =>
    libraries.map((library) => `${library}/puppet/reports/${name}.rb`).find((file) => fs.existsSync(file));
  for (const layout of layouts) {
    const libraries = librariesOf(layout);
    const file = fileIn(libraries);
    if (file !== undefined) return { file, layout, libraries };
  }
  const file = fileIn(PUPPET_LIBRARIES);
  return file === undefined ? undefined : { file, layout: layouts.at(-1), libraries: [] };
}

export const missingProcessor = (name: string): string =>
  `There is no report processor '${name}': no module has lib/puppet/reports/${name}.rb`;
