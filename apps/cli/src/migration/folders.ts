/** Copies what Puppet's `vardir` and `ssldir` hold for others, where ours are different folders. */
import fs from 'node:fs';
import path from 'node:path';
import { SslDirectory } from '@bunraku/pki';
import type { Settings } from '../settings/settings.ts';

/** What Puppet and Puppet Server keep in `vardir` for themselves. All else is some module's, such as its passwords. */
const PUPPETS_OWN = new Set(
  `analytics bucket client_data client_yaml clientbucket devices dropsonde facts.d jars jruby-gems lib locales log preview
  public puppet-module reports restartcounter run server_data ssl state/agent_catalog_run.lock tmp vendored-jruby-gems
  yaml`.split(/\s+/),
);

const CREDENTIALS = ['authority', 'crl', 'certificate', 'privateKey'] as const;

export interface Copied {
  /** Files that were new or had changed. */
  readonly files: string[];
  /** Those of them whose earlier content is kept beside them. */
  readonly replaced: string[];
  /** Every file and folder that stands for one of Puppet's. */
  readonly all: string[];
}

const realPath = (file: string): string => (fs.existsSync(file) ? fs.realpathSync(file) : file);

function copyFile(from: string, to: string, copied: Copied): void {
  const exists = fs.existsSync(to);
  if (exists && fs.readFileSync(from).equals(fs.readFileSync(to))) return;
  const draft = `${to}.${process.pid}`;
  fs.copyFileSync(from, draft, fs.constants.COPYFILE_EXCL);
  if (exists) {
    fs.linkSync(to, `${to}.until-${Date.now()}`);
    copied.replaced.push(to);
  }
  fs.renameSync(draft, to);
  copied.files.push(to);
}

/** Its time of change is when the last copy began. */
const STAMP = 'imported-from-puppet';
/** A file's times come from a coarser clock than ours. */
const CLOCK_SLACK_MS = 50;

function lastCopy(stamp: string, source: string): number {
  return fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === source ? fs.statSync(stamp).mtimeMs : 0;
}

/**
 * What Puppet has changed since the last copy wins, since that is what the nodes were given. The rest stays as we have
 * it, so a password that was renewed after the move does not come back.
 */
export function copyModuleState(theirs: Settings, ours: Settings): Copied {
  const copied: Copied = { files: [], replaced: [], all: [] };
  const [source, target] = [realPath(theirs.get('vardir')), realPath(ours.get('vardir'))];
  if (source === target || !fs.existsSync(source)) return copied;
  const stamp = path.join(target, STAMP);
  const [since, began] = [lastCopy(stamp, source), new Date(Date.now() - CLOCK_SLACK_MS)];
  const code = [theirs.get('codedir'), ...theirs.get('environmentpath'), ...theirs.get('basemodulepath')];
  const elsewhere = new Set([target, theirs.get('ssldir'), theirs.textOfAny('cadir'), ...code].map(realPath));
  function visit(relative: string): void {
    const [from, to] = [path.join(source, relative), path.join(target, relative)];
    if (PUPPETS_OWN.has(relative) || elsewhere.has(from)) return;
    const stat = fs.lstatSync(from);
    if (stat.isDirectory()) {
      fs.mkdirSync(to, { recursive: true, mode: stat.mode });
      for (const name of fs.readdirSync(from)) visit(path.join(relative, name));
    } else if (stat.isFile() && stat.ctimeMs >= since) copyFile(from, to, copied);
    else if (stat.isSymbolicLink() && !fs.lstatSync(to, { throwIfNoEntry: false })) {
      fs.symlinkSync(path.resolve(path.dirname(from), fs.readlinkSync(from)), to);
    }
    copied.all.push(to);
  }
  visit('');
  fs.writeFileSync(stamp, source);
  fs.utimesSync(stamp, began, began);
  copied.all.push(stamp);
  return copied;
}

/** Credentials that we have already stay. Gives the files and folders that stand for Puppet's. */
export function copyCredentials(theirs: Settings, ours: Settings): string[] {
  const [from, to] = [theirs, ours].map((each) => new SslDirectory(each.get('ssldir'), ours.get('certname')));
  if (realPath(from!.root) === realPath(to!.root)) return [];
  for (const file of to!.read('privateKey') === undefined ? CREDENTIALS : []) {
    const pem = from!.read(file);
    if (pem !== undefined) to!.write(file, pem);
  }
  return CREDENTIALS.flatMap((file) => [to!.path(file), path.dirname(to!.path(file))]);
}
