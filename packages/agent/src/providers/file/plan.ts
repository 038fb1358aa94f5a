// Compares one file with its goal.
import fs from 'node:fs';
import { problem, type Value } from '@bunraku/values';
import { hasContent } from '../../system/digest.ts';
import { atPath, inspectPath, resolveTrusted, setAccess } from '../../system/pinned-path.ts';
import type { Access } from '../../system/replace-file.ts';
import { CONTEXT_PARTS, contextOf, selinuxIsEnabled, setContext, takesLabels } from '../../system/selinux.ts';
import { attributesOf } from '../changes.ts';
import type { Attributes, Change, Plan, ProviderContext, Undo } from '../provider.ts';
import { warnIfNoBackup } from './backup.ts';
import { checksumOfContent, checksumOfFile, satisfies, typeOfChecksum, valueOfChecksum } from './checksum.ts';
import { bucketSource } from './filebucket.ts';
import { inlineContent, type NewContent } from './content.ts';
import { directoryAccess, fileAccess, firstSource, goalWith, linkAccess, type Goal } from './goal.ts';
import { wantedGid, wantedMode, wantedUid } from './goal.ts';
import type { KnownAccounts } from './known-accounts.ts';
import { formatMode, misusesX } from './mode.ts';
import type { FoundSource } from './sources.ts';
import type { FileSpec } from './spec.ts';
import { NEEDS_FORCE, type FileWriter } from './writer.ts';

export function kindOf(stat: fs.Stats | undefined): string {
  if (!stat) return 'absent';
  if (stat.isFile()) return 'file';
  if (stat.isDirectory()) return 'directory';
  if (stat.isSymbolicLink()) return 'link';
  if (stat.isFIFO()) return 'fifo';
  if (stat.isSocket()) return 'socket';
  return stat.isBlockDevice() ? 'blockSpecial' : 'characterSpecial';
}

export class FilePlan implements Plan {
  readonly changes: Change[] = [];
  private readonly stat: fs.Stats | undefined;
  private goal: Goal;
  private source: FoundSource | undefined;
  private checksum: string | undefined;
  private replaces = false;
  private adjusts = false;
  private relabels = false;

  constructor(
    private spec: FileSpec,
    private readonly context: ProviderContext,
    private readonly writer: FileWriter,
    private readonly accounts: KnownAccounts,
  ) {
    this.stat = inspectPath(spec.path, spec.links === 'follow');
    this.goal = spec;
  }

  async compare(): Promise<this> {
    const { spec, stat } = this;
    const hasSource = spec.resource.parameters.has('source') || spec.found !== undefined;
    // With a known checksum, the source is needed only if the content has to be fetched.
    this.checksum = hasSource ? spec.knownChecksum : undefined;
    if (hasSource && this.checksum === undefined) {
      this.source = await firstSource(spec, this.context);
      this.goal = goalWith(spec, this.source, stat !== undefined);
      if (this.goal.ensure === 'file' && (!stat || spec.replace)) this.checksum = await this.source.checksum();
    }
    if (hasSource) spec.sourceDigest = this.checksum;
    else if ((this.source = bucketSource(spec, this.context))) {
      this.spec = { ...spec, content: undefined };
      this.checksum = await this.source.checksum();
    }
    const { ensure } = this.goal;
    const kind = kindOf(stat);
    if (ensure !== undefined && ensure !== kind && (!stat || (spec.replace && ensure !== 'present'))) {
      this.changes.push({ property: 'ensure', before: kind, after: ensure, ...this.transition() });
      return this;
    }
    if (!stat) return this;
    if (spec.content !== undefined || this.checksum !== undefined) {
      if (kind === 'file' && spec.replace && this.contentDiffers(stat)) await this.planContent(stat);
      else if (kind !== 'file' && ensure === 'present') {
        spec.resource.log('warning', `Ensure set to :present but file type is ${kind} so no content will be synced`);
      }
    }
    if (this.goal.targets.length > 0) this.compareTarget(kind);
    this.compareAccess(stat);
    if (selinuxIsEnabled()) await this.compareContext();
    return this;
  }

  undo(): Undo[] {
    const { path, backup, content, force } = this.spec;
    const undo: Undo[] = [];
    if (this.replaces) {
      if (this.stat && backup?.startsWith('.')) undo.push({ kind: 'path', path: path + backup });
      const checksum = content === undefined ? this.checksum : this.wantedChecksum();
      const becomes = checksum?.startsWith('{sha256}') ? valueOfChecksum(checksum) : undefined;
      undo.push({ kind: 'path', path, tree: force, becomes });
    }
    // If the new content is refused, the owner and mode are still set on the old, which may lie behind a link.
    if (this.adjusts && (!this.replaces || this.subject() !== path)) {
      undo.push({ kind: 'path', path: this.subject(), metadataOnly: true });
    }
    if (this.relabels && !undo.some((record) => record.kind === 'path' && record.path === path)) {
      undo.push({ kind: 'path', path, metadataOnly: true });
    }
    return undo;
  }

  wanted(): Attributes {
    const { goal, accounts } = this;
    const stat = this.changes.length > 0 ? inspectPath(this.spec.path, this.spec.links === 'follow') : this.stat;
    const checksum = this.wantedChecksum();
    return attributesOf({
      ensure: goal.ensure && kindOf(stat),
      content: this.isSecret || checksum?.includes('time}') ? undefined : checksum,
      target: goal.targets[0],
      owner: stat && goal.owners.length > 0 ? accounts.userName(stat.uid) : undefined,
      group: stat && goal.groups.length > 0 ? accounts.groupName(stat.gid) : undefined,
      mode: stat && goal.modes.length > 0 ? formatMode(stat.mode) : undefined,
    });
  }

  private get isSecret(): boolean {
    const { sensitive } = this.spec.resource;
    return sensitive.has('content') || sensitive.has('source');
  }

  /** The file whose owner and mode are meant. */
  private subject(): string {
    return this.spec.links === 'follow' ? resolveTrusted(this.spec.path) : this.spec.path;
  }

  private wantedChecksum(): string | undefined {
    const { content, checksumType } = this.spec;
    return content === undefined ? this.checksum : (this.checksum ??= checksumOfContent(checksumType, content));
  }

  private newContent(): NewContent | undefined {
    const { spec, checksum } = this;
    if (spec.content !== undefined || checksum === undefined) return inlineContent(spec);
    return { pieces: async () => (this.source ??= await firstSource(spec, this.context)).content(), checksum };
  }

  private transition(): Partial<Change> {
    const { stat, goal, writer } = this;
    if (goal.ensure === 'absent' && stat?.isDirectory() && !this.spec.force) {
      return { message: NEEDS_FORCE, apply: () => warnIfNoBackup(this.spec, stat) };
    }
    // A link that is followed and leads nowhere names the place for an empty file.
    const isEmptyFile = (goal.ensure === 'file' || goal.ensure === 'present') && !this.newContent();
    if (!stat && isEmptyFile && this.spec.links === 'follow') this.spec = { ...this.spec, path: this.subject() };
    const { spec } = this;
    this.replaces = true;
    if (goal.ensure === 'absent') return { apply: () => writer.remove(spec) };
    if (goal.ensure === 'directory') {
      return { event: 'directory_created', apply: () => writer.makeDirectory(spec, directoryAccess(goal, spec.path)) };
    }
    if (goal.ensure === 'link') return { event: 'link_created', apply: () => this.link() };
    const checksum = this.wantedChecksum();
    return {
      event: 'file_created',
      message: checksum && `defined content as '${checksum}'`,
      sensitive: this.isSecret,
      apply: () => writer.write(spec, this.newContent(), fileAccess(goal, undefined)),
    };
  }

  private link(): Promise<void> {
    const { spec, goal } = this;
    const [target] = goal.targets;
    if (target === undefined) throw problem('missing-target', 'Cannot create a symlink without a target');
    return this.writer.makeLink(spec, target, linkAccess(goal, spec.path));
  }

  private contentDiffers(stat: fs.Stats): boolean {
    const { path, content, checksumType } = this.spec;
    if (content !== undefined && !checksumType.endsWith('lite')) return !hasContent(path, stat.size, content);
    const wanted = this.wantedChecksum()!;
    return !satisfies(checksumOfFile(typeOfChecksum(wanted), path), wanted);
  }

  private async planContent(stat: fs.Stats): Promise<void> {
    const { spec, goal } = this;
    const { resource } = spec;
    const after = this.wantedChecksum()!;
    const property = spec.content === undefined && spec.knownChecksum ? 'checksum_value' : 'content';
    const content = this.newContent()!;
    if (spec.showDiff && this.context.files.showDiff) {
      const { diffAgainst } = await import('./diff.ts');
      const diff = this.isSecret ? '[diff redacted]' : `\n${await diffAgainst(spec.path, await content.pieces())}`;
      resource.log(resource.loglevel, diff, property);
    }
    this.replaces = true;
    this.changes.push({
      property,
      before: checksumOfFile(typeOfChecksum(after), spec.path),
      after,
      sensitive: this.isSecret,
      apply: () => this.writer.write(spec, content, fileAccess(goal, stat)),
    });
  }

  /** As in Puppet, a target also replaces a file that `ensure` accepts. */
  private compareTarget(kind: string): void {
    const { spec, goal } = this;
    if (!spec.replace && fs.existsSync(spec.path)) return;
    if (kind !== 'link' && spec.recursion) return;
    const before = kind === 'link' ? fs.readlinkSync(spec.path) : 'notlink';
    if (goal.targets.includes(before)) return;
    this.replaces = true;
    this.changes.push({ property: 'target', before, after: goal.targets[0]!, apply: () => this.link() });
  }

  private compareAccess(stat: fs.Stats): void {
    const { goal, accounts } = this;
    const resolve = (): number | undefined => wantedMode(goal, stat.mode, stat.isDirectory());
    const isUsable = !goal.modes.some(misusesX);
    const mode = stat.isSymbolicLink() || !isUsable ? undefined : resolve();
    const add = (
      property: string,
      before: Value,
      after: Value,
      access: () => Access,
      reported?: Change['reported'],
    ): void => {
      this.adjusts = true;
      const apply = (): Promise<void> => atPath(this.subject(), (pinned) => setAccess(pinned, access()));
      this.changes.push({ property, before, after, reported, apply });
    };
    // A new owner or group costs the file its set-id bits, so a mode that is managed is set again with each.
    if (goal.owners.length > 0 && !goal.owners.some((owner) => accounts.userId(owner) === stat.uid)) {
      if (process.geteuid!() !== 0) this.spec.resource.log('warning', 'Cannot manage ownership unless running as root');
      else
        add('owner', accounts.userName(stat.uid), goal.owners[0]!, () => ({ uid: wantedUid(goal), mode }), [
          stat.uid,
          accounts.userId(goal.owners[0]!) ?? null,
        ]);
    }
    if (goal.groups.length > 0 && !goal.groups.some((group) => accounts.groupId(group) === stat.gid)) {
      add('group', accounts.groupName(stat.gid), goal.groups[0]!, () => ({ gid: wantedGid(goal), mode }), [
        stat.gid,
        accounts.groupId(goal.groups[0]!) ?? null,
      ]);
    }
    if (mode !== undefined && mode !== (stat.mode & 0o7777)) {
      add('mode', formatMode(stat.mode), formatMode(mode), () => ({ mode }));
    } else if (!isUsable && !stat.isSymbolicLink()) {
      add('mode', formatMode(stat.mode), goal.modes[0]!, () => ({ mode: resolve() }));
    }
  }

  private async compareContext(): Promise<void> {
    const { path } = this.spec;
    const current = contextOf(path);
    if (!current) return;
    const wanted = await this.writer.labels.wanted(this.spec, fs.lstatSync(path));
    for (const part of CONTEXT_PARTS) {
      const [before = 'absent', after] = [current[part], wanted[part]];
      if (after === undefined || before === after || !takesLabels(path)) continue;
      this.relabels = true;
      const apply = (): Promise<void> => atPath(path, (pinned) => setContext(pinned, { [part]: after }));
      this.changes.push({ property: part, before, after, apply });
    }
  }
}
