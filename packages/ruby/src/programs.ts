import fs from 'node:fs';
import path from 'node:path';

/** Where the official packages of Puppet and OpenVox keep their own Ruby. */
const PACKAGED_WITH_PUPPET = '/opt/puppetlabs/puppet/bin/ruby';

/** A distribution's or a gem's `puppet` names its Ruby in its first line. */
function rubyOfPuppet(folder: string): string[] {
  try {
    return /^#! ?(\/\S*\/ruby[\d.]*)\s/.exec(fs.readFileSync(path.join(folder, 'puppet'), 'latin1'))?.slice(1) ?? [];
  } catch {
    return [];
  }
}

/** The programs to try, in order. Puppet's own Ruby comes first, so that templates render as they did under it. */
export function rubyPrograms({ BUNRAKU_RUBY: chosen, PATH = '' }: NodeJS.ProcessEnv): string[] {
  if (chosen) return [chosen];
  const folders = PATH.split(':').filter((folder) => path.isAbsolute(folder));
  return [PACKAGED_WITH_PUPPET, ...folders.flatMap(rubyOfPuppet), 'ruby'].filter(
    (program) => program === 'ruby' || fs.existsSync(program),
  );
}
