/** MT19937 (Matsumoto and Nishimura), seeded and drawn from as Ruby's `Random` is. */
const SIZE = 624;
const SHIFT = 397;

function seededState(key: readonly number[]): Uint32Array {
  const state = new Uint32Array(SIZE);
  const scrambled = (index: number, factor: number): number =>
    Math.imul(state[index - 1]! ^ (state[index - 1]! >>> 30), factor);
  state[0] = 19650218;
  for (let index = 1; index < SIZE; index++) state[index] = scrambled(index, 1812433253) + index;
  let index = 1;
  for (let round = 0; round < 2 * SIZE - 1; round++) {
    const word = round % key.length;
    state[index] =
      round < SIZE
        ? (state[index]! ^ scrambled(index, 1664525)) + key[word]! + word
        : (state[index]! ^ scrambled(index, 1566083941)) - index;
    if (++index === SIZE) [state[0], index] = [state[SIZE - 1]!, 1];
  }
  state[0] = 0x80000000;
  return state;
}

function generator(key: readonly number[]): () => number {
  const state = seededState(key);
  let index = 0;
  return () => {
    const joined = (state[index]! & 0x80000000) | (state[(index + 1) % SIZE]! & 0x7fffffff);
    let word = (state[index] = state[(index + SHIFT) % SIZE]! ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0));
    index = (index + 1) % SIZE;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}

/** `Random.new(seed).rand(bound)`, for a seed of more than 32 bits given as big-endian bytes. */
export function seededRandom(seed: Buffer, bound: bigint): bigint {
  const key = Array.from({ length: seed.length / 4 }, (_, word) => seed.readUInt32BE(seed.length - 4 * (word + 1)));
  while (key.at(-1) === 0) key.pop();
  const next = generator(key);
  const limit = bound - 1n;
  const bits = limit === 0n ? 0 : limit.toString(2).length;
  // Words are drawn from the top down, and the draw starts again as soon as it is too large.
  let value = 0n;
  for (let word = Math.ceil(bits / 32); word > 0;) {
    value = BigInt.asUintN(bits, value | (BigInt(next()) << BigInt(32 * --word)));
    if (value > limit) [value, word] = [0n, Math.ceil(bits / 32)];
  }
  return value;
}
