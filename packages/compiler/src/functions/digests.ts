import { bytesOf, Float, Hash, integer, isInteger, isTruthy, problem, stringify, T, type Value } from '@bunraku/values';
import type { Call } from '../call.ts';
import { defineFunction, repeated, signature, type BuiltinFunction } from '../runtime/define.ts';
import { joined } from './collections.ts';
import { LEGACY_TEXT, printedArgument } from './legacy-arguments.ts';
import { seededRandom } from './mersenne-twister.ts';

// Asked for at the call: loading node:crypto takes longer than a small compile.
const digestOf = (algorithm: string, text: string): Buffer =>
  process.getBuiltinModule('node:crypto').createHash(algorithm).update(bytesOf(text)).digest();

function digestFunction(name: string, doc: string, algorithmFor: (call: Call) => string): BuiltinFunction {
  return defineFunction(name, {
    doc,
    signatures: [
      signature([LEGACY_TEXT], T.string, (call, value) =>
        digestOf(algorithmFor(call), stringify(value)).toString('hex'),
      ),
    ],
  });
}

function configuredAlgorithm({ compilation }: Call): string {
  const algorithm = String(compilation.settings.visible.digest_algorithm ?? 'sha256');
  if (/^(?:md5|sha(?:1|224|256|384|512))$/.test(algorithm)) return algorithm;
  throw problem('unsupported-digest', `The digest_algorithm '${algorithm}' is not supported`);
}

/** Ruby's `to_i`, which reads as much of a string as is a number. */
function leadingInteger(value: Value): bigint {
  if (isInteger(value)) return BigInt(value);
  if (value instanceof Float) return Number.isFinite(value.value) ? BigInt(Math.trunc(value.value)) : 0n;
  return BigInt(/^\s*([-+]?\d+(?:_\d+)*)/.exec(stringify(value))?.[1]!.replaceAll('_', '') ?? 0);
}

const fqdnRand = defineFunction('fqdn_rand', {
  doc: "An integer from 0 to below the first argument that is always the same for a node's `networking.fqdn` and a seed, the second. A true third ignores the name's case.",
  signatures: [
    signature([T.variant(T.numeric, T.string), repeated(T.any)], T.integer, ({ compilation }, limit, rest) => {
      const bound = leadingInteger(limit);
      if (bound <= 0n) throw problem('argument-mismatch', "'fqdn_rand' expects an upper bound of at least 1");
      const [seed = '', ignoreCase = false] = rest.map(printedArgument);
      const networking = compilation.facts.get('networking');
      const fqdn = stringify((networking instanceof Hash && networking.get('fqdn')) || '');
      const text = joined([isTruthy(ignoreCase) ? fqdn.toLowerCase() : fqdn, integer(bound), seed], ':');
      return integer(seededRandom(digestOf('md5', text), bound));
    }),
  ],
});

export const digestFunctions = [
  digestFunction('md5', 'The MD5 digest of a string, in hexadecimal.', () => 'md5'),
  digestFunction('sha1', 'The SHA-1 digest of a string, in hexadecimal.', () => 'sha1'),
  digestFunction('sha256', 'The SHA-256 digest of a string, in hexadecimal.', () => 'sha256'),
  digestFunction(
    'digest',
    'The digest of a string by the setting `digest_algorithm`, in hexadecimal.',
    configuredAlgorithm,
  ),
  fqdnRand,
];
