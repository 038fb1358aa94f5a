import fs from 'node:fs';
import { problem } from '@bunraku/values';

/** Enough for the first processor. Reading them all is slow on a large machine. */
const CPU_INFO_BYTES = 4096;

function cpuInfo(): string {
  if (process.arch !== 'x64' || !fs.existsSync('/proc/cpuinfo')) return '';
  const descriptor = fs.openSync('/proc/cpuinfo', 'r');
  const buffer = Buffer.alloc(CPU_INFO_BYTES);
  const length = fs.readSync(descriptor, buffer);
  fs.closeSync(descriptor);
  return buffer.toString('latin1', 0, length);
}

/** libsql's binary kills the process with SIGILL on a processor without SSE4.1. */
export function checkProcessor(description = cpuInfo()): void {
  const flags = /^flags\s*:(.*)$/m.exec(description)?.[1]?.split(' ');
  if (!flags || flags.includes('sse4_1')) return;
  throw problem('unsupported-processor', 'SQLite cannot be used here: this processor lacks SSE4.1', {
    hint: "Give the virtual machine a newer CPU model, such as QEMU's '-cpu host', or set database to a postgres:// URL.",
  });
}
