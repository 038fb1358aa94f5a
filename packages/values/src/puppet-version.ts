const numbersOf = (version: string): number[] => /^(\d+)\.(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];

export const majorOf = (version: string): number => Number.parseInt(version, 10);

/** The version to tell a peer, which might take an older one than its own as an order to downgrade. */
export function newestVersion(own: string, ...peers: readonly unknown[]): string {
  let newest = own;
  for (const peer of peers) {
    const [numbers, best] = [typeof peer === 'string' ? numbersOf(peer) : [], numbersOf(newest)];
    const differing = numbers.findIndex((number, place) => number !== best[place]);
    if (numbers[differing]! > best[differing]!) newest = numbers.join('.');
  }
  return newest;
}
