// V8 compiles a function when it is first called, so the bytecode is taken after each command has done some work.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const NODE = 'node.example.com';

/** The types that most catalogs have. It changes nothing outside `folder`. */
const manifest = (folder) => `
  file { '${folder}/made': ensure => directory }
  -> file { '${folder}/made/file': content => inline_epp('<%= $facts[kernel] %>'), mode => '0644', owner => '${process.getuid()}' }
  -> file { '${folder}/made/copy': source => '${folder}/made/file' }
  -> file_line { 'line': path => '${folder}/lines', line => 'a=1', match => '^a=' }
  -> ini_setting { 'setting': path => '${folder}/made/ini', section => 'a', setting => 'b', value => 'c' }
  -> concat_file { '${folder}/made/whole': tag => 'whole' }
  -> exec { '/bin/true': creates => '${folder}' }
  ~> notify { 'done': }
  concat_fragment { 'part': target => '${folder}/made/whole', content => 'part' }`;

/** A control repository that has itself as a module. Gives the flags that deploy it. */
function controlRepository(folder) {
  const remote = `${folder}/control`;
  fs.mkdirSync(`${remote}/manifests`, { recursive: true });
  fs.writeFileSync(`${remote}/manifests/init.pp`, `class own {${manifest(folder)}}`);
  fs.writeFileSync(`${remote}/Puppetfile`, `mod 'own', :git => '${remote}'`);
  fs.writeFileSync(`${folder}/r10k.yaml`, `sources:\n  main:\n    remote: '${remote}'\n`);
  for (const args of ['init', 'add .', '-c user.name=build -c user.email=build commit -m Rehearse']) {
    spawnSync('git', args.split(' '), { cwd: remote, env: {} });
  }
  return ['--confdir', folder, '--environmentpath', `${folder}/environments`];
}

export function rehearse(node = process.execPath) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bunraku-build-'));
  // Whatever a rehearsal fails to reach is compiled when it is needed.
  const run = (...words) =>
    spawnSync(node, ['scripts/rehearse.cjs', ...words, '--vardir', folder], { env: {}, timeout: 120_000 }).stdout;
  const own = ['--confdir', folder, '--certname', NODE, '--modulepath', folder];
  fs.writeFileSync(`${folder}/lines`, '');
  fs.writeFileSync(`${folder}/site.pp`, manifest(folder));
  fs.mkdirSync(`${folder}/client_data/catalog`, { recursive: true });

  run('facts', ...own);
  // It loads all its code and then finds that it can have no store, so it never listens.
  run('server', '--database', `${folder}/lines/store`, ...own);
  const deploy = ['deploy', ...controlRepository(folder)];
  for (const words of [deploy, deploy]) run(...words);
  run('compile', NODE, '--confdir', 'examples');
  const catalog = run('compile', NODE, '--execute', manifest(folder), '--render-as', 'json', ...own);
  fs.writeFileSync(`${folder}/client_data/catalog/${NODE}.json`, catalog ?? '');
  for (const words of [
    ['apply', `${folder}/site.pp`],
    ['agent', '--test', '--use_cached_catalog'],
  ]) {
    // Once with changes to make, and once with none.
    fs.rmSync(`${folder}/made`, { recursive: true, force: true });
    run(...words, ...own);
    run(...words, ...own);
  }
  fs.rmSync(folder, { recursive: true });
}
