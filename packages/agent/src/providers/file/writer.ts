// Makes the changes that a file's plan calls for. Each works in a pinned directory and never follows the last link.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { problem } from '@bunraku/values';
import { runCommand } from '../../system/command.ts';
import { piecesOf } from '../../system/digest.ts';
import { atPath, inspectPath, removeTree, setAccess } from '../../system/pinned-path.ts';
import { StagedFile, stagingPathOf, type Access } from '../../system/replace-file.ts';
import { contextOf, selinuxIsEnabled, setContext, takesLabels } from '../../system/selinux.ts';
import { lastingXattrs } from '../../system/xattrs.ts';
import type { ProviderContext } from '../provider.ts';
import { backUp, warnIfNoBackup } from './backup.ts';
import { fill, type NewContent } from './content.ts';
import { Labels } from './labels.ts';
import type { FileSpec } from './spec.ts';
import { Spool } from './spool.ts';

const VALIDATION_TIMEOUT_SECONDS = 300;
const SAFE_IN_A_SHELL = /^[\w./@:+,=-]+$/;

export const NEEDS_FORCE = "Not removing directory; use 'force' to override";

async function validate({ validation, validationMark, resource }: FileSpec, file: string): Promise<void> {
  if (validation === undefined) return;
  const command = validation.replaceAll(validationMark, () => file);
  const options = { combine: true, timeoutSeconds: VALIDATION_TIMEOUT_SECONDS };
  const { status, stdout } = await runCommand(['/bin/sh', '-c', command], options);
  if (status === 0) return;
  const output = resource.sensitive.size > 0 ? '[output redacted]' : stdout.trim();
  const shown = resource.sensitive.has('validate_cmd') ? '[redacted]' : command;
  throw problem('validation-failed', `Execution of '${shown}' returned ${status}: ${output}`);
}

function refuseBrokenLink({ links, path: file }: FileSpec, pinned: string): void {
  if (links === 'follow' && inspectPath(pinned) && !inspectPath(pinned, true)) {
    throw problem('broken-link', `${file} is a link that leads nowhere; set links => manage to replace it`);
  }
}

export class FileWriter {
  readonly labels: Labels;
  readonly spool: Spool;

  constructor(private readonly context: ProviderContext) {
    this.labels = new Labels(context);
    this.spool = new Spool(context);
  }

  remove(spec: FileSpec): Promise<void> {
    return atPath(spec.path, (pinned) => this.makeWay(spec, pinned, false));
  }

  makeDirectory(spec: FileSpec, access: Access): Promise<void> {
    return this.create(spec, async (pinned) => {
      refuseBrokenLink(spec, pinned);
      await this.makeWay(spec, pinned, false);
      fs.mkdirSync(pinned, access.mode === undefined ? 0o755 : 0o700);
      try {
        setAccess(pinned, access);
      } catch (error) {
        fs.rmdirSync(pinned);
        throw error;
      }
    });
  }

  makeLink(spec: FileSpec, target: string, { uid, gid }: Access): Promise<void> {
    return this.create(spec, async (pinned) => {
      refuseBrokenLink(spec, pinned);
      const staged = stagingPathOf(pinned);
      if (inspectPath(staged)) fs.unlinkSync(staged);
      fs.symlinkSync(target, staged);
      try {
        setAccess(staged, { uid, gid });
        await this.makeWay(spec, pinned, true);
        fs.renameSync(staged, pinned);
      } catch (error) {
        fs.unlinkSync(staged);
        throw error;
      }
    });
  }

  /** Without `content` the file is empty, and is not validated. */
  write(spec: FileSpec, content: NewContent | undefined, access: Access): Promise<void> {
    return this.create(spec, async (pinned) => {
      // A name that a shell would take apart, perhaps one that recursion found, never reaches the command.
      const elsewhere = spec.stagingLocation !== undefined || (spec.validation && !SAFE_IN_A_SHELL.test(spec.path));
      if (!content || !elsewhere) return this.putInPlace(spec, pinned, content, access, true);
      const name = path.basename(spec.path).replaceAll(/[^\w.-]/g, '_');
      const trial = stagingPathOf(path.join(spec.stagingLocation ?? os.tmpdir(), `${process.pid}-${name}`));
      const staged = new StagedFile(trial, trial);
      try {
        await fill(staged, content);
        await validate(spec, trial);
        await this.putInPlace(spec, pinned, { pieces: () => piecesOf(trial, { follow: false }) }, access, false);
      } finally {
        staged.discard();
      }
    });
  }

  private async putInPlace(
    spec: FileSpec,
    pinned: string,
    content: NewContent | undefined,
    access: Access,
    validates: boolean,
  ): Promise<void> {
    const old = inspectPath(pinned);
    if (!old && (await this.spool.deliver(spec, pinned, content, access))) return;
    const staged = new StagedFile(pinned);
    try {
      if (content) await fill(staged, content);
      staged.setAccess({ ...access, xattrs: old?.isFile() ? lastingXattrs(pinned) : undefined });
      if (content && validates && spec.validation !== undefined) await validate(spec, stagingPathOf(spec.path));
      await this.makeWay(spec, pinned, true);
      staged.commit();
    } finally {
      staged.discard();
    }
  }

  private async create(spec: FileSpec, make: (pinned: string) => Promise<void>): Promise<void> {
    const parent = path.dirname(spec.path);
    try {
      await atPath(spec.path, make);
    } catch (error) {
      if (inspectPath(parent, true)?.isDirectory()) throw error;
      throw problem('missing-parent', `Cannot create ${spec.path}; parent directory ${parent} does not exist`);
    }
    if (selinuxIsEnabled()) await atPath(spec.path, (pinned) => this.label(spec, pinned));
  }

  /** A new file takes its directory's label, which is not always the one that the policy gives its name. */
  private async label(spec: FileSpec, pinned: string): Promise<void> {
    const wanted = await this.labels.wanted(spec, fs.lstatSync(pinned));
    if (takesLabels(pinned) && (wanted.seluser !== undefined || contextOf(pinned))) setContext(pinned, wanted);
  }

  /** Backs up and removes what is there. If a rename follows, only a directory has to go first. */
  private async makeWay(spec: FileSpec, pinned: string, renames: boolean): Promise<void> {
    const stat = inspectPath(pinned);
    if (!stat) return;
    const seen = (spec.links === 'follow' ? inspectPath(pinned, true) : undefined) ?? stat;
    warnIfNoBackup(spec, seen);
    if (seen.isDirectory() && !spec.force) throw problem('needs-force', NEEDS_FORCE);
    if (stat.isBlockDevice() || stat.isCharacterDevice()) throw problem('device', 'Will not remove a device');
    await backUp(spec, pinned, this.context);
    if (stat.isDirectory()) removeTree(pinned);
    else if (!renames) fs.unlinkSync(pinned);
  }
}
