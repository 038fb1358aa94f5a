// Wraps the staged files with dpkg-deb and rpmbuild. Both use gzip, which every release of either family reads.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { DOCUMENTS, HOME, SETTINGS_FILE, type Staged } from './stage.ts';

const ARCHITECTURES: Record<string, { deb: string; rpm: string }> = {
  x64: { deb: 'amd64', rpm: 'x86_64' },
  arm64: { deb: 'arm64', rpm: 'aarch64' },
};
const SUMMARY = "Configuration manager for Puppet's language and protocol";
const DETAILS =
  "The agent, the server and the command line, with a Node of their own.\nModules' templates, functions, facts and types need Ruby.";

export function requireTools(): void {
  for (const [tool, from] of Object.entries({ 'dpkg-deb': 'dpkg', rpmbuild: 'rpm (on Red Hat, rpm-build)' })) {
    if (spawnSync(tool, ['--version']).error) throw new Error(`${tool} is missing; install ${from}`);
  }
}

function architectureOf({ node }: Staged): { deb: string; rpm: string } {
  const found = ARCHITECTURES[node.arch];
  if (!found) throw new Error(`Packages are built for ${Object.keys(ARCHITECTURES).join(' and ')}, not ${node.arch}`);
  return found;
}

/** A script that takes the steps of `lifecycle.sh` that `commands` name. */
const script = (commands: string): string =>
  `${fs.readFileSync('scripts/package/lifecycle.sh', 'utf8')}\n${commands}\n`;

/** Both formats sort a version with a tilde before the release that it leads to. */
const versionOf = ({ version }: Staged): string => version.replaceAll('-', '~');

export function buildDeb(staged: Staged, destination: string): string {
  const { root, files, glibc, node } = staged;
  const [version, architecture] = [`${versionOf(staged)}-1`, architectureOf(staged).deb];
  const regular = files.filter((file) => fs.lstatSync(root + file).isFile());
  const atomic = node.needs.some((name) => name.startsWith('libatomic')) ? ', libatomic1' : '';
  const fields = {
    Package: 'bunraku',
    Version: version,
    Architecture: architecture,
    Maintainer: 'The bunraku project',
    'Installed-Size': Math.ceil(regular.reduce((sum, file) => sum + fs.statSync(root + file).size, 0) / 1024),
    Depends: `libc6 (>= ${glibc}), libstdc++6, passwd${atomic}`,
    Recommends: 'ruby',
    Section: 'admin',
    Priority: 'optional',
    Description: `${SUMMARY}\n${DETAILS}`.replaceAll('\n', '\n '),
  };
  const sumOf = (file: string): string =>
    createHash('md5')
      .update(fs.readFileSync(root + file))
      .digest('hex');
  const lists = {
    control: Object.entries(fields).map(([name, value]) => `${name}: ${value}`),
    conffiles: [SETTINGS_FILE],
    md5sums: regular.filter((file) => file !== SETTINGS_FILE).map((file) => `${sumOf(file)}  ${file.slice(1)}`),
  };
  const scripts = {
    postinst: '[ "$1" = configure ] || exit 0\nadd_user\nreload_units\n[ -z "$2" ] || restart_services',
    prerm: '[ "$1" != remove ] || stop_services',
    postrm: 'reload_units',
  };
  fs.mkdirSync(`${root}/DEBIAN`);
  for (const [name, lines] of Object.entries(lists))
    fs.writeFileSync(`${root}/DEBIAN/${name}`, `${lines.join('\n')}\n`);
  for (const [name, commands] of Object.entries(scripts)) {
    fs.writeFileSync(`${root}/DEBIAN/${name}`, `#!/bin/sh\n${script(commands)}`, { mode: 0o755 });
  }
  const file = path.join(destination, `bunraku_${version}_${architecture}.deb`);
  execFileSync('dpkg-deb', ['--root-owner-group', '-Zgzip', '-z6', '--build', root, file], { stdio: 'pipe' });
  fs.rmSync(`${root}/DEBIAN`, { recursive: true });
  return file;
}

export function buildRpm(staged: Staged, work: string, destination: string): string {
  const { root, files, glibc, node, license } = staged;
  const [version, architecture] = [versionOf(staged), architectureOf(staged).rpm];
  const shared = files.filter(
    (file) => !file.startsWith(HOME) && !file.startsWith(DOCUMENTS) && file !== SETTINGS_FILE,
  );
  // By their libraries' names, since the packages that hold them differ among distributions.
  const needs = [`libc.so.6(GLIBC_${glibc})`, ...node.needs.map((name) => `${name}()`)].map((name) => `${name}(64bit)`);
  const spec = [
    'Name: bunraku',
    `Version: ${version}`,
    'Release: 1',
    `Summary: ${SUMMARY}`,
    `License: ${license}`,
    'AutoReqProv: no',
    `Requires: ${needs.join(', ')}`,
    'Requires(pre): /usr/sbin/useradd',
    'Recommends: ruby',
    `%description\n${DETAILS}`,
    `%install\ncp -al '${root}/.' '%{buildroot}'`,
    `%pre\n${script('add_user')}`,
    `%post\n${script('reload_units')}`,
    `%preun\n${script('[ "$1" != 0 ] || stop_services')}`,
    `%postun\n${script('reload_units\n[ "$1" = 0 ] || restart_services')}`,
    '%files',
    '%defattr(-,root,root,-)',
    `%dir ${path.dirname(SETTINGS_FILE)}`,
    `%config(noreplace) ${SETTINGS_FILE}`,
    HOME,
    DOCUMENTS,
    ...shared,
  ];
  fs.writeFileSync(`${work}/bunraku.spec`, `${spec.join('\n')}\n`);
  const name = `bunraku-${version}-1.${architecture}.rpm`;
  const macros = {
    _topdir: `${work}/rpm`,
    _dbpath: `${work}/rpm/database`,
    _rpmdir: `${work}/rpm`,
    _rpmfilename: name,
    _binary_payload: 'w6.gzdio',
    _buildhost: 'localhost',
    _build_id_links: 'none',
    // Nothing is stripped or rewritten.
    __os_install_post: '%{nil}',
    debug_package: '%{nil}',
  };
  const definitions = Object.entries(macros).flatMap(([macro, value]) => ['--define', `${macro} ${value}`]);
  execFileSync('rpmbuild', ['-bb', '--quiet', '--target', architecture, ...definitions, `${work}/bunraku.spec`], {
    stdio: 'pipe',
  });
  fs.copyFileSync(`${work}/rpm/${name}`, path.join(destination, name));
  return path.join(destination, name);
}
