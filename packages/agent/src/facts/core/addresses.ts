/** Arithmetic on IPv4 and IPv6 addresses in their text form. */

export interface Address {
  readonly address: string;
  readonly prefix: number;
}

export const isVersion6 = (address: string): boolean => address.includes(':');

/** Every bit of an address, as hexadecimal digits. */
export function digitsOf(address: string): string {
  if (!isVersion6(address)) return Buffer.from(address.split('.').map(Number)).toString('hex');
  const digits = (half: string): string =>
    half
      .split(':')
      .map((group) => (group.includes('.') ? digitsOf(group) : group && group.padStart(4, '0')))
      .join('');
  const [head = '', tail = ''] = address.split('::').map(digits);
  return head + tail.padStart(32 - head.length, '0');
}

function textOf(bits: bigint, width: number): string {
  const digits = bits.toString(16).padStart(width / 4, '0');
  if (width === 32) return Buffer.from(digits, 'hex').join('.');
  // The URL parser knows the rules for shortening.
  return new URL(`http://[${digits.match(/.{4}/g)!.join(':')}]`).hostname.slice(1, -1);
}

export function subnetOf({ address, prefix }: Address): { netmask: string; network: string } {
  const width = isVersion6(address) ? 128 : 32;
  const mask = (1n << BigInt(width)) - (1n << BigInt(width - prefix));
  return { netmask: textOf(mask, width), network: textOf(BigInt(`0x${digitsOf(address)}`) & mask, width) };
}

export function scopeOf(address: string): string {
  if (address === '::1') return 'host';
  const digits = digitsOf(address);
  return /^fe[89ab]/.test(digits) ? 'link' : /^fe[c-f]/.test(digits) ? 'site' : 'global';
}

/** Loopback, link-local and unique local addresses stand for an interface only if it has no other. */
export const isLocalOnly = (address: string): boolean =>
  isVersion6(address) ? /^(?:0{31}1|fe[89ab]|f[cd])/.test(digitsOf(address)) : /^(?:127|169\.254)\./.test(address);
