/** The `%f`, `%e`, `%g` and `%a` forms of a number that is finite and not negative. */

/** Up to this many digits, Ruby treats what is within floating-point error of a tie as a tie. */
const MAX_DIGITS_FOR_NEAR_TIES = 14;

/** The number as `mantissa * 2 ** exponent`, exactly. */
function decompose(value: number): { mantissa: bigint; exponent: number } {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0]!;
  const biased = Number(bits >> 52n);
  const fraction = bits & (2n ** 52n - 1n);
  return biased === 0
    ? { mantissa: fraction, exponent: -1074 }
    : { mantissa: fraction + 2n ** 52n, exponent: biased - 1075 };
}

/** `value * 10 ** places`, rounded as Ruby does: ties go to the even digit, so 2.675 gives 2.68 and 2.665 gives 2.66. */
function scaled(value: number, places: number): bigint {
  const { mantissa, exponent } = decompose(value);
  const numerator = (mantissa << BigInt(Math.max(exponent, 0))) * 10n ** BigInt(Math.max(places, 0));
  const denominator = (1n << BigInt(Math.max(-exponent, 0))) * 10n ** BigInt(Math.max(-places, 0));
  const whole = numerator / denominator;
  const pastHalf = 2n * (numerator % denominator) - denominator;
  const digits = whole === 0n ? 0 : String(whole).length;
  const slack = digits > 0 && digits <= MAX_DIGITS_FOR_NEAR_TIES ? 2n * whole + 7n * 10n ** BigInt(digits - 1) : 0n;
  const isTie = (pastHalf < 0n ? -pastHalf : pastHalf) << 51n <= slack * denominator;
  return whole + (isTie ? whole % 2n : pastHalf > 0n ? 1n : 0n);
}

function withPoint(digits: string, places: number, keepPoint: boolean): string {
  if (places === 0) return keepPoint ? `${digits}.` : digits;
  const padded = digits.padStart(places + 1, '0');
  return `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

export function fixedForm(value: number | bigint, places: number, keepPoint: boolean): string {
  if (typeof value === 'bigint') return withPoint(String(value * 10n ** BigInt(places)), places, false);
  return withPoint(String(scaled(value, places)), places, keepPoint);
}

function significantDigits(value: number, count: number): { digits: string; exponent: number } {
  if (value === 0) return { digits: '0'.repeat(count), exponent: 0 };
  const exponent = Number(value.toExponential(20).split('e')[1]);
  const digits = String(scaled(value, count - 1 - exponent));
  return { digits: digits.slice(0, count), exponent: exponent + digits.length - count };
}

const exponentText = (exponent: number, width: number): string =>
  (exponent < 0 ? '-' : '+') + String(Math.abs(exponent)).padStart(width, '0');

export function exponentForm(value: number, places: number, keepPoint: boolean): string {
  const { digits, exponent } = significantDigits(value, places + 1);
  return `${withPoint(digits, places, keepPoint)}e${exponentText(exponent, 2)}`;
}

export function generalForm(value: number, precision: number, keepZeros: boolean): string {
  const count = Math.max(precision, 1);
  const { digits, exponent } = significantDigits(value, count);
  const isPlain = exponent >= -4 && exponent < count;
  const text = withPoint(digits, isPlain ? count - 1 - exponent : count - 1, true);
  return (keepZeros ? text : text.replace(/\.?0*$/, '')) + (isPlain ? '' : `e${exponentText(exponent, 2)}`);
}

/** Without the leading `0x`. */
export function hexadecimalForm(value: number, places: number | undefined, keepPoint: boolean): string {
  let { mantissa, exponent } = decompose(value);
  if (value === 0) exponent = -52;
  else for (; mantissa < 2n ** 52n; exponent--) mantissa <<= 1n;
  if (places !== undefined && places < 13) {
    const unit = 1n << BigInt(4 * (13 - places));
    const rest = mantissa % unit;
    mantissa -= rest;
    if (2n * rest > unit || (2n * rest === unit && (mantissa / unit) % 2n === 1n)) mantissa += unit;
    if (mantissa >= 2n ** 53n) [mantissa, exponent] = [mantissa >> 1n, exponent + 1];
  }
  const digits = mantissa.toString(16);
  const fraction = digits
    .slice(1)
    .replace(/0+$/, '')
    .padEnd(places ?? 0, '0');
  return `${digits[0]}${fraction || keepPoint ? '.' : ''}${fraction}p${exponentText(exponent + 52, 1)}`;
}
