/** What unquoted text means to Ruby's Psych, which follows neither YAML 1.1 nor 1.2 exactly. */
import { Float, integer, type Value } from '../value.ts';

export type PlainKind =
  | 'string'
  | 'null'
  | 'true'
  | 'false'
  | 'date'
  | 'symbol'
  | 'infinity'
  | 'nan'
  | 'base60'
  | 'float'
  | 'integer';

const WORDS: ReadonlyMap<string, PlainKind> = new Map([
  ['', 'null'],
  ['~', 'null'],
  ['null', 'null'],
  ['yes', 'true'],
  ['true', 'true'],
  ['on', 'true'],
  ['no', 'false'],
  ['false', 'false'],
  ['off', 'false'],
]);

const FORMS: readonly (readonly [RegExp, PlainKind])[] = [
  [/^[-+]?(?:0b[01_,]+|0[0-7_,]+|0|[1-9](?:[,_]?\d)*|0x[\da-fA-F_,]+)$/, 'integer'],
  [/^(?![-+]?\.$)[-+]?(?:\d[\d_,]*)?\.\d*(?:[eE][-+]\d+)?$/, 'float'],
  [/^:./s, 'symbol'],
  [/^[-+]?\d[\d_]*(?::[0-5]?\d){1,2}(?:\.[\d_]*)?$/, 'base60'],
  [/^\d{4}-(?:1[012]|0?\d)-(?:[12]\d|3[01]|0?\d)$/, 'date'],
  [/^-?\d{4}-\d\d?-\d\d?(?:[Tt]|\s+)\d\d?:\d\d:\d\d(?:\.\d*)?(?:\s*(?:Z|[-+]\d\d?:?(?:\d\d)?))?$/, 'date'],
  [/^[-+]?\.inf$/i, 'infinity'],
  [/^\.nan$/i, 'nan'],
];

export function plainKind(text: string): PlainKind {
  if (!/^[-+.:\d]/.test(text)) return (text.length <= 5 && WORDS.get(text.toLowerCase())) || 'string';
  if (text.includes('\n')) return 'string';
  return FORMS.find(([form]) => form.test(text))?.[1] ?? 'string';
}

/** Psych weighs the first field as hours however many there are, so `12:30` is 45000, and signs only that field. */
function base60(text: string): Value {
  const fields = text.replaceAll('_', '').split(':');
  const total = fields.reduce((sum, field, index) => sum + Number(field) * 60 ** (2 - index), 0);
  return text.includes('.') ? new Float(total) : total;
}

/** Undefined for the few forms, such as `0x_`, that look like numbers and hold no digit. */
export function plainNumber(kind: PlainKind, text: string): Value | undefined {
  if (kind === 'nan') return new Float(NaN);
  if (kind === 'infinity') return new Float(text.startsWith('-') ? -Infinity : Infinity);
  if (kind === 'base60') return base60(text);
  const bare = text.replaceAll(/[,_]/g, '');
  if (kind === 'float') return Number.isNaN(Number(bare)) ? undefined : new Float(Number(bare));
  if (/0[xb]$/.test(bare) && bare.replace(/^[-+]/, '').length === 2) return undefined;
  const magnitude = BigInt(bare.replace(/^[-+]/, '').replace(/^0(?=\d)/, '0o'));
  return integer(bare.startsWith('-') ? -magnitude : magnitude);
}

export function symbolName(text: string): string {
  return /^:(["']):?(.*)\1/.exec(text)?.[2] ?? text.slice(1);
}
