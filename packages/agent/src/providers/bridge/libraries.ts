import fs from 'node:fs';
import type { Host } from '../provider.ts';

/** Where the official agent packages keep the types that left Puppet's core, such as mount and yumrepo. */
const VENDORED_MODULES = '/opt/puppetlabs/puppet/vendor_modules';

/** The folders that may hold Ruby types and providers. */
export function librariesOf({ libraries }: Host): string[] {
  const vendored = fs.existsSync(VENDORED_MODULES) ? fs.readdirSync(VENDORED_MODULES) : [];
  return [...libraries, ...vendored.map((module) => `${VENDORED_MODULES}/${module}/lib`)];
}

export const hasRubyType = (host: Host, type: string): boolean =>
  /^\w+$/.test(type) && librariesOf(host).some((folder) => fs.existsSync(`${folder}/puppet/type/${type}.rb`));

export const rubyTypeNames = (host: Host): string[] =>
  librariesOf(host)
    .map((folder) => `${folder}/puppet/type`)
    .flatMap((folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []))
    .flatMap((file) => /^(\w+)\.rb$/.exec(file)?.[1] ?? []);

/** Whether a module has a provider of this type, apart from the `native` ones, that may claim to be the default. */
export function hasRivalProvider(host: Host, type: string, native: readonly string[]): boolean {
  return librariesOf(host).some((library) => {
    const folder = `${library}/puppet/provider/${type}`;
    const files = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    const others = files.filter((file) => file.endsWith('.rb') && !native.includes(file.slice(0, -'.rb'.length)));
    return others.some((file) => /^\s*defaultfor\b/m.test(fs.readFileSync(`${folder}/${file}`, 'utf8')));
  });
}
