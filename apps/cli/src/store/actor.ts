import os from 'node:os';

function userName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's user may have no entry.
    return `uid ${process.getuid!()}`;
  }
}

/** Who runs this command, for the record of acts. */
export function actor(): string {
  const { SUDO_USER: behind } = process.env;
  return `${behind ? `${behind} as ` : ''}${userName()}@${os.hostname()}`;
}
