// What Ruby code there is for types and providers. Finding that out never starts Ruby.
import fs from 'node:fs';
import type { Host } from '../provider.ts';

/** Where the official agent packages keep the types that left Puppet's core, such as zfs and scheduled_task. */
const VENDORED_MODULES = '/opt/puppetlabs/puppet/vendor_modules';

const namesIn = (folder: string): string[] => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

/** The folders that may hold Ruby types and providers. */
export const librariesOf = ({ libraries }: Host): string[] =>
  [...libraries, ...namesIn(VENDORED_MODULES).map((module) => `${VENDORED_MODULES}/${module}/lib`)].filter((folder) =>
    fs.existsSync(folder),
  );

export const hasRubyType = (host: Host, type: string): boolean =>
  /^\w+$/.test(type) && librariesOf(host).some((folder) => fs.existsSync(`${folder}/puppet/type/${type}.rb`));

export const rubyTypeNames = (host: Host): string[] =>
  librariesOf(host)
    .flatMap((folder) => namesIn(`${folder}/puppet/type`))
    .flatMap((file) => /^(\w+)\.rb$/.exec(file)?.[1] ?? []);

/** The files of modules' providers of a type, by the provider's name. */
export function rubyProviders(host: Host, type: string): Map<string, string> {
  const folders = librariesOf(host).map((library) => `${library}/puppet/provider/${type}`);
  return new Map(
    folders.toReversed().flatMap((folder) =>
      namesIn(folder)
        .filter((file) => file.endsWith('.rb'))
        .map((file) => [file.slice(0, -'.rb'.length), `${folder}/${file}`] as const),
    ),
  );
}

export const mayClaimDefault = (providerFile: string): boolean =>
  /^\s*defaultfor\b/m.test(fs.readFileSync(providerFile, 'utf8'));
