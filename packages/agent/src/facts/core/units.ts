const UNITS = ['KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];

/** As Facter words a size: `512 bytes`, `7.63 GiB`. */
export function humanSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  const sizes = UNITS.map((_, index) => Math.round((100 * bytes) / 1024 ** (index + 1)) / 100);
  const index = sizes.findIndex((size) => size < 1024);
  return `${sizes[index]!.toFixed(2)} ${UNITS[index]}`;
}

export const percentage = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
