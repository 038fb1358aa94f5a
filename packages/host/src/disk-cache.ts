import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import type { TextCache } from './host.ts';

const MAX_UNUSED_DAYS = 30;
const DIGEST_LENGTH = 64;

// Loaded on first use: most commands that look at files keep no cache.
const crypto = (): typeof import('node:crypto') => process.getBuiltinModule('node:crypto');
const digest = (name: string, text: string | Buffer): string =>
  crypto().createHash('sha256').update(name).update(text).digest('hex');

/** A file for each entry, which begins with a digest of its name and text. */
export class DiskCache implements TextCache {
  private prepared = false;

  constructor(private readonly folder: string) {}

  get(name: string): string | undefined {
    let descriptor: number | undefined;
    try {
      descriptor = fs.openSync(path.join(this.folder, name), 'r');
      // An entry decides what code runs, so one that another user could have written is not believed.
      if (fs.fstatSync(descriptor).uid !== process.geteuid?.()) return undefined;
      const entry = fs.readFileSync(descriptor);
      const text = entry.subarray(DIGEST_LENGTH);
      if (entry.toString('latin1', 0, DIGEST_LENGTH) !== digest(name, text)) return undefined;
      return text.toString(isAscii(text) ? 'latin1' : 'utf8');
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  }

  set(name: string, text: string): void {
    try {
      if (!this.prepared) {
        this.prepared = true;
        // Manifests may hold secrets.
        fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        this.removeUnused();
      }
      const draft = path.join(this.folder, `${crypto().randomUUID()}.draft`);
      fs.writeFileSync(draft, digest(name, text) + text, { mode: 0o600, flag: 'wx' });
      fs.renameSync(draft, path.join(this.folder, name));
    } catch {
      // A full or read-only disk must not stop a compile.
    }
  }

  private removeUnused(): void {
    const oldest = Date.now() - MAX_UNUSED_DAYS * 86_400_000;
    for (const name of fs.readdirSync(this.folder)) {
      const file = path.join(this.folder, name);
      const stat = fs.statSync(file, { throwIfNoEntry: false });
      if (stat && Math.max(stat.atimeMs, stat.mtimeMs) < oldest) fs.rmSync(file, { force: true });
    }
  }
}
