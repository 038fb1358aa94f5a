import fs from 'node:fs';
import os from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { rewriteFile } from '../src/system/rewrite-file.ts';

test('a file that can be neither written nor put back is not left torn', () => {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/rewrite-`);
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(`${folder}/file`, 'the old content');
  const { ino } = fs.statSync(`${folder}/file`);
  // As a full disk that copies on write: even the blocks that the file has cannot be written again.
  const write = fs.writeSync as (...args: unknown[]) => number;
  let room = 1;
  const spy = vi.spyOn(fs, 'writeSync').mockImplementation((descriptor: number, ...rest: unknown[]) => {
    if (fs.fstatSync(descriptor).ino !== ino) return write(descriptor, ...rest);
    if (room-- > 0) return write(descriptor, rest[0], 0, 3, 0);
    throw new Error('ENOSPC');
  });
  onTestFinished(() => spy.mockRestore());

  expect(() => rewriteFile(Buffer.from(`${folder}/file`), Buffer.from('NEW CONTENT'))).toThrow('ENOSPC');
  expect(fs.readFileSync(`${folder}/file`, 'utf8')).toBe('NEW CONTENT');
  expect(fs.readdirSync(folder)).toEqual(['file']);
});
