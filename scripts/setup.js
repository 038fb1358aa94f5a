// Makes a clone ready to run with only Node and npm: installs what the lockfile names, then bundles what changed.
// It prints to standard error alone, so that the command after it owns standard output.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const INSTALLED_STAMP = 'node_modules/.installed-lockfile';

const env = {
  ...process.env,
  TURBO_TELEMETRY_DISABLED: '1',
  // `npm install --global` from a git URL hands its own settings down to this script.
  npm_config_global: 'false',
  npm_config_update_notifier: 'false',
};

/** Runs a command quietly. If it fails, shows what it printed and ends the script. */
function run(command, ...args) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status === 0) return;
  console.error(`${error?.message ?? stdout + stderr}\nSet-up failed at: ${command} ${args.join(' ')}`);
  process.exit(1);
}

const lockfile = createHash('sha256').update(fs.readFileSync('pnpm-lock.yaml')).digest('hex');
if (!fs.existsSync(INSTALLED_STAMP) || fs.readFileSync(INSTALLED_STAMP, 'utf8') !== lockfile) {
  console.error('Installing dependencies…');
  const { packageManager } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  // Without --ignore-scripts, pnpm would run this script again as `prepare`.
  const flags = ['--frozen-lockfile', '--ignore-scripts', '--prod=false', '--config.confirmModulesPurge=false'];
  run('npm', 'exec', '--yes', '--', packageManager, 'install', ...flags);
  fs.writeFileSync(INSTALLED_STAMP, lockfile);
}
run('npm', 'exec', '--', 'turbo', 'run', '//#bundle', '--cache=local:rw', '--no-update-notifier');
