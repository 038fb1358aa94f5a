/** Reads what `facter` prints without `--json`: `name => value` lines, with nested values laid out one to a line. */
import { Hash, parseJson, problem, Source, type Value } from '@bunraku/values';

const FACT_LINE = /^(\w[\w.:-]*) =>(?: (.*))?$/;
/** At the top level strings have no quotes, so `12` could be either. These are the facts that Facter makes numbers. */
const NUMERIC_FACT = /^((physical)?processorcount|uptime_(days|hours|seconds)|mtu_.*|blockdevice_.*_size|.*_mb)$/;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

export const isFacterText = ({ text }: Source): boolean => FACT_LINE.test(/^.*/.exec(text.trimStart())![0]);

export function parseFacterText({ path: file, text }: Source): Hash {
  const lines = text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.trimEnd());
  let next = lines.findIndex((line) => line !== '');

  function fail(): never {
    throw problem('bad-facts', "This line is not in Facter's format", {
      at: { file: file ?? '', line: next, column: 1 },
      hint: "Save the facts with 'facter --json --show-legacy'.",
    });
  }

  const literal = (written: string): Value => parseJson(new Source(file, written));

  function nested(written: string): Value {
    if (written === '{' || written === '[') return collection(written);
    const bare = written.replace(/,$/, '');
    if (/^".*"$/s.test(bare)) return bare.slice(1, -1).replaceAll('\\"', '"');
    if (bare.startsWith('"') && next < lines.length) return nested(`${written}\n${lines[next++]}`);
    return NUMBER.test(bare) || /^(true|false|null|\[\]|\{\})$/.test(bare) ? literal(bare) : fail();
  }

  function collection(opening: '{' | '['): Value {
    const items: Value[] = [];
    const hash = new Hash();
    for (;;) {
      const line = lines[next++]?.trim() ?? fail();
      if (/^[}\]],?$/.test(line)) return opening === '[' ? items : hash;
      if (line === '') continue;
      if (opening === '[') {
        items.push(nested(line));
      } else {
        const [, key, value] = /^(.*?) => (.*)$/.exec(line) ?? fail();
        hash.set(key!, nested(value!));
      }
    }
  }

  function topLevel(name: string, written: string): Value {
    if (written === '{' || written === '[') return collection(written);
    const typed = /^(true|false|\[\]|\{\})$/.test(written) || (NUMERIC_FACT.test(name) && NUMBER.test(written));
    if (typed) return literal(written);
    const parts = [written];
    while (next < lines.length && !FACT_LINE.test(lines[next]!)) parts.push(lines[next++]!);
    return parts.join('\n');
  }

  const facts = new Hash();
  while (next < lines.length) {
    const [, name, written = ''] = FACT_LINE.exec(lines[next++]!) ?? fail();
    facts.set(name!, topLevel(name!, written));
  }
  return facts;
}
