// Lays out the files that both packages install.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { manualPages } from './manual-pages.ts';
import { bytecodeOf, copyNode, type OwnNode } from './own-node.ts';

export const HOME = '/usr/lib/bunraku';
export const SETTINGS_FILE = '/etc/bunraku/bunraku.conf';
export const DOCUMENTS = '/usr/share/doc/bunraku';
/** Debian's and Red Hat's. */
const ZSH_FOLDERS = ['vendor-completions', 'site-functions'];

interface Manifest {
  readonly version: string;
  readonly description: string;
  readonly license: string;
  readonly engines: { readonly node: string };
  readonly dependencies?: Record<string, string>;
  readonly optionalDependencies?: Record<string, string>;
}

export interface Staged extends Manifest {
  readonly root: string;
  readonly node: OwnNode;
  /** Each by its place on the machine, without directories. */
  readonly files: readonly string[];
  /** The oldest that the programs and addons run on. */
  readonly glibc: string;
}

const manifestOf = (folder: string): Manifest =>
  JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')) as Manifest;

/** Only the addons for this machine's processor are installed. pnpm puts a package's dependencies beside it. */
function copyDependencies(manifest: Manifest, from: string, to: string): void {
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })) {
    if (name.endsWith('-musl') || !fs.existsSync(path.join(from, name))) continue;
    const folder = fs.realpathSync(path.join(from, name));
    fs.cpSync(folder, path.join(to, name), {
      recursive: true,
      filter: (file) => path.basename(file) !== 'node_modules',
    });
    copyDependencies(manifestOf(folder), folder.slice(0, -name.length), to);
  }
}

function glibcOf(programs: readonly string[]): string {
  const versions = programs.flatMap((file) => fs.readFileSync(file, 'latin1').match(/(?<=\0GLIBC_)2\.\d+/g) ?? []);
  return versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1)!;
}

function replaceFirst(file: string, part: string, replacement: string): string {
  const text = fs.readFileSync(file, 'utf8');
  if (!text.includes(part)) throw new Error(`${file} no longer holds '${part}'`);
  return text.replace(part, replacement);
}

export async function stage(root: string, nodeProgram: string): Promise<Staged> {
  const manifest = manifestOf('.');
  const write = (file: string, text: string | Buffer): void => {
    fs.mkdirSync(path.dirname(root + file), { recursive: true });
    fs.writeFileSync(root + file, text);
  };
  const node = await copyNode(nodeProgram, manifest.engines.node.replace('>=', ''), root + HOME, root + DOCUMENTS);
  const isNeeded = (file: string): boolean => !/\/precompiled\/v\d[^/]*$/.test(file) || file.endsWith(bytecodeOf(node));
  fs.cpSync('dist', `${root}${HOME}/dist`, { recursive: true, filter: isNeeded });
  fs.cpSync('package.json', `${root}${HOME}/package.json`);
  copyDependencies(manifest, 'node_modules', `${root}${HOME}/node_modules`);
  write(`${HOME}/dist/cli.js`, replaceFirst('dist/cli.js', 'exec node ', `exec ${HOME}/bin/node `));
  fs.mkdirSync(`${root}/usr/bin`);
  fs.symlinkSync('../lib/bunraku/dist/cli.js', `${root}/usr/bin/bunraku`);

  write(SETTINGS_FILE, fs.readFileSync('scripts/package/bunraku.conf'));
  for (const unit of fs.readdirSync('examples/systemd')) {
    const text = replaceFirst(`examples/systemd/${unit}`, '/usr/bin/env bunraku', '/usr/bin/bunraku');
    write(`/usr/lib/systemd/system/${unit}`, text);
  }
  // This is also the proof that the copy runs.
  const completion = (shell: string): string =>
    execFileSync(`${root}${HOME}/bin/node`, [`${root}${HOME}/dist/cli.js`, 'completion', shell], { encoding: 'utf8' });
  write('/usr/share/bash-completion/completions/bunraku', completion('bash'));
  write('/usr/share/fish/vendor_completions.d/bunraku.fish', completion('fish'));
  // Zsh loads the file as the body of a function, at the first Tab, which it must answer too.
  const zsh = `#compdef bunraku\n${completion('zsh')}_bash_complete -o default -F _bunraku\n`;
  for (const folder of ZSH_FOLDERS) write(`/usr/share/zsh/${folder}/_bunraku`, zsh);
  for (const [file, page] of await manualPages(manifest.version)) write(`/usr/share/man/${file}`, page);
  for (const name of ['README.md', 'CHANGELOG.md', 'LICENSE', 'docs']) {
    fs.cpSync(name, path.join(root, DOCUMENTS, name), { recursive: true });
  }

  const all = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => `/${name}`);
  const files = all.filter((file) => !fs.lstatSync(root + file).isDirectory()).sort();
  // The modes of a checkout depend on who made it.
  execFileSync('chmod', ['-R', 'u=rwX,go=rX', root]);
  fs.chmodSync(`${root}${HOME}/dist/cli.js`, 0o755);
  const programs = files.filter((file) => /\/node$|\.node$|\.so(\.|$)/.test(file));
  return { ...manifest, root, node, files, glibc: glibcOf(programs.map((file) => root + file)) };
}
