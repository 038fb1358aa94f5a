import { hash } from 'node:crypto';
import path from 'node:path';
import { repositoryIn, type startForge } from './code-hosts.ts';

/** Laid out as a public module is, with `size` files in each of its parts. */
function moduleFiles(name: string, size: number) {
  const lines = (seed: string, count: number, line: (word: string) => string) =>
    Array.from({ length: count }, (_, index) => line(`w${hash('md5', `${name}${seed}${index}`).slice(0, 10)}`)).join(
      '\n',
    );
  const parts = Array.from({ length: size }, (_, index) => `part${index}`).flatMap((part) => [
    [
      `manifests/${part}.pp`,
      `class ${name}::${part} {\n${lines(part, 30, (word) => `  file { '/etc/${word}': content => "\${facts[${word}]}\\n" }`)}\n}\n`,
    ],
    [`templates/${part}.epp`, lines(part, 20, (word) => `${word} = <%= $${name}::${word} %>`)],
    [`lib/puppet/functions/${name}/${part}.rb`, lines(part, 60, (word) => `# ${word}`)],
    [`spec/classes/${part}_spec.rb`, lines(part, 120, (word) => `it { is_expected.to contain_file('/etc/${word}') }`)],
  ]);
  return {
    ...Object.fromEntries(parts),
    'manifests/init.pp': `class ${name} {}\n`,
    'files/run me': '#!/bin/sh\n',
    'files/bytes': Buffer.from([0, 255, 13, 10]),
    '.gitattributes': 'spec export-ignore\n',
  };
}

/** A control repository that takes 15 modules from git and 15 from a Forge, in ways that r10k and g10k both know. */
export function thirtyModules(folder: string, forge: Awaited<ReturnType<typeof startForge>>, size: number) {
  const entries = Array.from({ length: 15 }, (_, index) => {
    const repository = repositoryIn(path.join(folder, `git${index}`));
    const commit = repository.commit({ ...moduleFiles(`git${index}`, size), 'files/link': '-> bytes' });
    repository.git('tag', 'v1');
    repository.git('branch', 'stable');
    repository.commit({ 'README.md': 'Later' });
    forge.release(`acme-forge${index}`, '1.0.0', moduleFiles(`forge${index}`, size));
    forge.release(`acme-forge${index}`, '1.1.0', { ...moduleFiles(`forge${index}`, size), 'README.md': 'Later' });
    const pin = [
      ":tag => 'v1'",
      `:commit => '${commit}'`,
      ":branch => 'stable'",
      ":branch => :control_branch,\n  :default_branch => 'stable'",
      ":ref => 'v1',\n  :install_path => 'vendored'",
    ][index % 5];
    const version = index % 5 === 0 ? ':latest' : "'1.0.0'";
    return `mod 'git${index}',\n  :git => 'file://${repository.url}',\n  ${pin}\nmod 'acme/forge${index}', ${version}\n`;
  });
  const control = repositoryIn(path.join(folder, 'control'));
  control.commit({
    Puppetfile: `moduledir 'external'\n${entries.join('')}mod 'own', :local => true\n`,
    'environment.conf': 'modulepath = external:vendored\n',
    'manifests/site.pp': 'include own\n',
    'external/own/manifests/init.pp': 'class own {}\n',
  });
  return control;
}
