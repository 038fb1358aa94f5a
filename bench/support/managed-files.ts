import fs from 'node:fs';
import path from 'node:path';

const contentOf = (index: number): string => `setting_${index} = on`;

/** A manifest that declares `count` files in the empty folder `name`, and a check that they were written. */
export function managedFiles(name: string, count: number): { manifest: string; verify(): void } {
  const folder = path.resolve(name);
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  const indexes = Array.from({ length: count }, (_, index) => index);
  const declare = (index: number): string =>
    `file { '${folder}/${index}.conf': ensure => file, owner => 'root', mode => '0640', content => '${contentOf(index)}' }\n`;
  fs.writeFileSync(`${folder}.pp`, indexes.map(declare).join(''));
  return {
    manifest: `${folder}.pp`,
    verify() {
      const wrong = indexes.find((index) => fs.readFileSync(`${folder}/${index}.conf`, 'utf8') !== contentOf(index));
      if (wrong !== undefined) throw new Error(`${folder}/${wrong}.conf has the wrong content`);
    },
  };
}
