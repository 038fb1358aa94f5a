// Checksums as Puppet writes them: `{sha256}HEX`, or `{mtime}2026-01-31 12:00:00 +0000`.
import fs from 'node:fs';
import { digestOf, digestOfFile } from '../../system/digest.ts';

const LITE_BYTES = 512;
const HEX_LENGTHS = { md5: 32, sha1: 40, sha224: 56, sha256: 64, sha384: 96, sha512: 128 };

export const CHECKSUM_TYPES = [
  ...Object.keys(HEX_LENGTHS),
  'md5lite',
  'sha1lite',
  'sha256lite',
  'mtime',
  'ctime',
  'none',
];

export const isTimeType = (type: string): type is 'mtime' | 'ctime' => type === 'mtime' || type === 'ctime';
export const isWholeDigest = (type: string): boolean => Object.hasOwn(HEX_LENGTHS, type);
export const typeOfChecksum = (checksum: string): string => checksum.slice(1, checksum.indexOf('}'));
export const valueOfChecksum = (checksum: string): string => checksum.slice(checksum.indexOf('}') + 1);

const algorithmOf = (type: string): string => type.replace('lite', '');
const limitOf = (type: string): number => (type.endsWith('lite') ? LITE_BYTES : Infinity);

export function isValidChecksum(type: string, value: string): boolean {
  if (isTimeType(type)) return !Number.isNaN(Date.parse(value));
  const length = HEX_LENGTHS[algorithmOf(type) as keyof typeof HEX_LENGTHS];
  return type === 'none' ? value === '' : value.length === length && /^[\da-f]+$/i.test(value);
}

export const timeChecksum = (type: string, time: Date): string =>
  `{${type}}${time.toISOString().slice(0, 19).replace('T', ' ')} +0000`;

export function checksumOfFile(type: string, file: string): string {
  if (isTimeType(type)) return timeChecksum(type, fs.statSync(file)[type]);
  return type === 'none' ? '{none}' : `{${type}}${digestOfFile(file, algorithmOf(type), limitOf(type))}`;
}

export function checksumOfContent(type: string, content: string | Uint8Array): string {
  const counted = type.endsWith('lite') ? Buffer.from(content).subarray(0, LITE_BYTES) : content;
  return `{${type}}${digestOf(counted, algorithmOf(type))}`;
}

/** By time, a file is up to date unless its source is newer. */
export function satisfies(current: string, wanted: string): boolean {
  if (!isTimeType(typeOfChecksum(wanted))) return current === wanted;
  return Date.parse(valueOfChecksum(current)) >= Date.parse(valueOfChecksum(wanted));
}
