import { Source } from '@bunraku/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkModuleFile, parseManifest, parseTemplate } from '../src/index.ts';

const errorLines = (text: string, parse = parseManifest) =>
  parse(new Source('site.pp', text))
    .diagnostics.filter(({ severity }) => severity === 'error')
    .map(({ place }) => place.line)
    .sort((a, b) => a - b);

test.each([
  ['at the top', '$a = = 1\n$b = [1 2]\nnotice(1,,)\n', [1, 2, 3]],
  ['on one line', 'if $a { $b = = 1 } else { $c = [1 2] }; notice(1,,)', [1, 1, 1]],
  ['in a header and its body', 'class a (\n  $b\n  $c\n) {\n  $d = = 1\n  notice(,)\n}\n', [3, 5, 6]],
  ['in code that is not indented', "class a {\nfile { 'a':\nb => 1\nc => 2,\nd => 3,\n}\n$e = = 1\n}\n", [4, 7]],
  ['in words and numbers', '$a = 09\n$b = A::b\n$c = "\\u{ffffff}"\n$d = ::\n', [1, 2, 3, 4]],
  ['beside those of the checks', '$a = = 1\nclass b ($c, $c) {}\n$1 = 2\n', [1, 2, 3]],
  ['after a missing quote', "$a = 'x\n$b = 'y'\n$c = = 'z'\n$d = [1 2]\n", [1, 3, 4]],
  ['before a brace that is missing', 'class a {\n  $b = = 1\n  $c = 2\n', [2, 3]],
  ['where a branch is not closed', 'if $a {\n  $b = 1\nelse {\n  $c = = 1\n}\n', [3, 4]],
  ['where an option is not closed', 'case $a {\n  1: {\n    b()\n  2: {\n    c()\n  }\n}\n$d = 1\n', [4]],
  ['after a brace too many', '$a = 1\n}\n$b = = 1\n', [2, 3]],
])('each error is reported once: %s', (_where, text, lines) => {
  expect(errorLines(text)).toEqual(lines);
  expect(errorLines(text.replaceAll('\n', '\r\n'))).toEqual(lines);
});

test.each([
  ['<%- | $a $b | -%>\n<%= 1 + %>\n<% if $a & $b { %>\n<%= foo(1 %>\n<% } %>\n', [1, 2, 3, 4]],
  ['<% if $a %>\none\n<% } %>\n<%= ) %>\n', [1, 4]],
])('each error of the template %j is reported once', (text, lines) => {
  expect(errorLines(text, parseTemplate)).toEqual(lines);
});

test("a brace too many in a module's class is not blamed on the statements after it", () => {
  const source = new Source('init.pp', 'class a {\n  if $b { } }\n  include c\n}\n');
  const { tree, diagnostics } = parseManifest(source);
  expect([...diagnostics, ...checkModuleFile(tree, source, 'a/manifests/init.pp')]).toMatchObject([
    { place: { line: 4 } },
  ]);
});

test('the tree holds what could be read, and says where each name stands', () => {
  const text = 'class web::site inherits web {\n  $a = = 1\n  $b = 2\n}\ntype Web::Port = Integer';
  const [site, port] = parseManifest(new Source('site.pp', text)).tree.body.statements;
  const textAt = ({ offset, length }) => text.slice(offset, offset + length);
  expect([site.nameAt, site.parent, port.nameAt].map(textAt)).toEqual(['web::site', 'web', 'Web::Port']);
  expect(site.body.statements.map(({ kind }) => kind)).toEqual(['invalid', 'assignment']);
  expect(textAt(site.body.statements[0])).toBe('$a = = 1');
});

/** `«…»` marks what a slip leaves out, and `‹…›` what a slip adds. */
const STATEMENTS = [
  "file «{» '/a'«:»\n  ensure «=>» file«,»\n  owner  => 'root«'»,‹,›\n  mode   => '0644',\n«}»",
  "package { «[»'a'«,» 'b'«]»: ensure =‹ ›> installed «}»\n-> service { 'a': }",
  "$h = «{»\n  'a' «=>» [1«,» 2«]»«,»\n  'b' => \"x${y‹ z›}\",\n}",
  'notice(‹,›length($a‹ $b›)«)»‹)›',
  '$a = ‹= ›1 + ‹09 + ›2‹ ]›',
  'if $a ‹&›== 1 «{»\n  notice(1«)»\n} elsif‹ ,› $b {\n  notice(2)\n} else «{»\n  notice(3)\n}',
  "case $a «{»\n  'x'«:» {\n    include a‹,›, b\n  }\n  default: «{»\n    fail('no'«)»\n  }\n}",
  '$list.each |$k«,» $v«|» «{»\n  notify { $k«:» }\n}',
  "$s = $a ? {\n  'x'     «=>» 1«,»\n  default => 2,\n}",
  "File <| tag == 'a' «|>» { mode => '0600' }",
  '$t = @("END")\n  ${a‹ b›} }\n  | END',
];
const MARK = /«[^»]*»|‹[^›]*›/g;

/** The statement with its slip of that number made, or with none. */
function written(statement: string, slip: number | undefined) {
  const count = statement.match(MARK).length;
  let at = 0;
  return statement.replaceAll(MARK, (mark) => {
    const isMade = slip !== undefined && at++ === slip % count;
    return isMade === mark.startsWith('‹') ? mark.slice(1, -1) : '';
  });
}

const surplusOf = (text: string) => text.split(/[{[(]/).length - text.split(/[}\])]/).length;

const AROUND = [
  ['', '', ''],
  ['class a (\n  String $b,\n) {\n', '  ', '}\n'],
  ['node default {\n\tunless $c {\n', '\t\t', '\t}\n}\n'],
];

test('slips in separate statements give one error each, in that statement or just after it', () => {
  const statement = fc.tuple(fc.constantFrom(...STATEMENTS), fc.option(fc.nat(50), { nil: undefined, freq: 3 }));
  const property = fc.property(
    fc.constantFrom(...AROUND),
    fc.array(statement, { minLength: 1, maxLength: 5 }),
    ([head, indent, tail], statements) => {
      let text = head;
      const lastLine = () => text.split('\n').length - 1;
      const slips = statements.flatMap(([marked, slip]) => {
        const from = lastLine() + 1;
        text += `${written(marked, slip)}\ninclude between, them\nnotice('a')\n`.replaceAll(/^(?=.)/gm, indent);
        return slip === undefined ? [] : [{ from, to: lastLine(), surplus: surplusOf(written(marked, slip)) }];
      });
      const blamed = errorLines(text + tail).map((line) =>
        slips.findIndex(({ from, to }) => from <= line && line <= to),
      );
      const all = [...slips.keys()];
      // A bracket that is never closed and one that was never opened can pass for a pair, which hides the second.
      const mayCancel = slips.some(({ surplus }) => surplus > 0) && slips.some(({ surplus }) => surplus < 0);
      expect(blamed, text).toEqual(mayCancel ? all.filter((index) => index === 0 || blamed.includes(index)) : all);
    },
  );
  fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) });
});
