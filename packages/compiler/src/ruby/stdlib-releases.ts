/** Recognizes stdlib's own code. Comments and blank lines do not count, so one digest serves many releases. */
import type { CodeSource } from './code-source.ts';
import { sha256 } from './ruby-files.ts';

/** As of stdlib 8.5.0 and 9.4.1, to whose files `stdlib-shortcuts.test.ts` holds the shortcuts. */
const DIGESTS: Readonly<Record<string, readonly string[]>> = {
  defined_with_params: [
    'c49eb2104ff712007137183eedb103f0ae8188d4e8964c4fb096925b6f5f6a77',
    '049a29b5f493fa796cbeb401e3f1995c4cde1b5b993238064d442e936c19c801',
  ],
  deprecation: ['c1fa1e95001af6318136f407e2307046d5dd2a697250f904ba6773065b74bc09'],
  ensure_resource: ['c2f9b49490f50bf085c89e870e5cb882faa2c362ba233bd3586164c490542330'],
  fact: ['88ff0d73860c877550f2cb49e966584f7607acee4ae9e328cd64a69db1908356'],
  has_key: ['8d46c518f8724db86e026b10e86c473ab6cba18d85313fc53acd84d377c994ad'],
  is_bool: ['f895240b6d68a41a22472d8adfd109be4916314299529e49331e8284a26fff1a'],
  merge: ['980131f766244dcf79135095e3d1892939d91d44404eaa7b17e7a982d4ff585f'],
  'stdlib::merge': ['64bc68182fdb2cb2c23422da5a14005f7913a8f81d4f3b14fa6f833fb272db68'],
  'stdlib::to_json_pretty': ['fa7c93e12b3c805b67a69f1a032ef96e82ed6bc7f8d5c7ee710c8eaa60410f85'],
  to_json_pretty: ['ff924fbe7ca68778ffebf3810a744a41375d97c7aa1251cea3247d645ae36fd8'],
  validate_array: ['8095e4b4482ee98f12ba562fa2b8eff6e2e2a0cb73e562e12b1bb75cd8fa8682'],
  validate_bool: ['4361a36eaae0f3fad459d8065d6589ff01142dfb12d590fd331efe061ae04894'],
  validate_hash: ['5aa65bbfeb95b07bcf4f2b775dd02f858b0eec79f53118707da4426b5496b5cc'],
  validate_legacy: ['fab926adcab5545829473d777056f56ae4c35459ceaeda8aa7cf287283db07bb'],
  validate_string: ['7ae3d0650599b9f92f5cf1c92b12001183fc6322f8d6ce6c2fa10cc751a92b12'],
};

/** The files that forward an old name, with `NAME` for that name: plain, with a block, and with a scope. */
const FORWARDERS: readonly string[] = [
  'c959b4af05dd0b4f8a5d3bd486d20161ac10810cd49e2244232cbf18b3009d2c',
  '3d2b9fd5ad440c44490507132f6113ad6f8d0917b9a13587f3a18743e04b3f20',
  '3308e84aceed655d2a2657d67ed319fb3250bbb90fde8cfded2a0abc45f7ba32',
];

const digestOf = (text: string): string =>
  sha256(
    text
      .split('\n')
      .filter((line) => !/^\s*(?:#(?!\{)|$)/.test(line))
      .map((line) => line.trimEnd())
      .join('\n'),
  );

export const isKnownCode = (name: string, { text }: CodeSource): boolean =>
  DIGESTS[name]?.includes(digestOf(text)) ?? false;

export const isForwarder = (name: string, { text }: CodeSource): boolean =>
  text.includes('deprecation_gen') &&
  FORWARDERS.includes(digestOf(text.replace(new RegExp(`\\b${name}\\b`, 'g'), 'NAME')));
