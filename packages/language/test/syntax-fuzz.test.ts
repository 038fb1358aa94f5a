import { renderDiagnostic, Source } from '@bunraku/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseManifest, parseTemplate } from '../src/index.ts';

const MANIFESTS = [
  `class web::site (Optional[String[1]] $owner = undef, $rest = {}) inherits web {
  File { mode => '0644' }
  @@file { default: ensure => file; ['/a', "/b\${owner}"]: * => $rest, require => Package['x'] }
  -> Service <| tag == 'web' and (title != x or a == 1) |> { enable => true } ~> Host <<| |>>
}`,
  `function web::f(Integer $a, *$rest) >> Array {
  case $a { 1, 0x2, -3.5e2: { [] } /^a\\/(b)$/: { [*$rest] } default: { $rest.map |$x| { $x[0, 1] % 2 } } }
}
type Web::Port = Variant[Integer[0, default], Struct[{ a => Enum[b] }]]
node 'a', /b/, c.example.com { include web, web::site }`,
  `[$a, $b] = [@("END":json/tL), @(RAW)]
  {"a": "\${facts['os']['family']} \\t $x::y"}
  |- END
  raw
  RAW
/* block */ unless !($a in $b) or 1 << 2 >= 3 { notice "\\u{e9} \${$a ? { 1 => "in\${b}", default => 2 }}" } # end
if $a =~ Integer { } elsif $b { Exec['x'] { unless +> 1 } } else { $c = { 'k' => [1,], }.keys }`,
];
const TEMPLATES = [
  `<%- | String $name, $list = [] | -%>
<%# note -%> <%% kept %%>
<% $list.each |$item| { -%>
  <%= "\${name}: \${item}" %><% # remark
%>
<% } %>`,
];

const PIECES = [
  ...'{}[]()|,;:.?*/-+=!<>@$"\'\\#%~ \t\n\r\0\ufeff'.split(''),
  ...'=> +> -> <| |> <<| |>> @@ ${ :: <% <%= <%- -%> %> /* */ @( END \\u{ 0x 1e999 99999999999999999999'.split(' '),
  ...'if else case default class define node type function inherits and in Foo $1 __proto__ constructor'.split(' '),
];

const mutationsOf = (samples: string[]) => {
  const piece = fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...PIECES) }, fc.string({ unit: 'binary' }));
  const edit = fc.tuple(fc.nat(10_000), fc.nat(6), fc.array(piece, { maxLength: 3 }));
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 })).map(([sample, edits]) =>
    edits.reduce((text, [position, removed, pieces]) => {
      const at = position % (text.length + 1);
      return text.slice(0, at) + pieces.join('') + text.slice(at + removed);
    }, sample),
  );
};

const holdsInvalid = (tree) => JSON.stringify(tree).includes('"kind":"invalid"');

const RUNS = Number(process.env.FUZZ_RUNS ?? 5000);

test.each([
  ['manifest', MANIFESTS, parseManifest],
  ['template', TEMPLATES, parseTemplate],
])(
  'a mutated %s gives a tree, with errors inside the text, and leaves the parser as it was',
  (_kind, samples, parse) => {
    const parseSamples = () => samples.map((text) => parse(new Source('f', text)));
    const before = parseSamples();
    expect(before.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
    const outcomes = new Set();
    const survives = fc.property(mutationsOf(samples), (text) => {
      const { tree, diagnostics } = parse(new Source('f', text));
      const fails = diagnostics.some(({ severity }) => severity === 'error');
      outcomes.add(fails);
      const lines = text.split('\n');
      return (
        (fails || !holdsInvalid(tree)) &&
        diagnostics.every(({ place }) => place.column >= 1 && place.column <= lines[place.line - 1].length + 1) &&
        diagnostics.every((diagnostic) => renderDiagnostic(diagnostic).includes('^'))
      );
    });
    fc.assert(survives, { seed: 3, numRuns: RUNS });
    expect(outcomes.size).toBe(2);
    expect(parseSamples()).toEqual(before);
  },
);

// Far more than the stack could hold, if anything recursed on it unchecked.
test.each([
  '(',
  '[',
  '{',
  '"${',
  '!',
  '-',
  '$a=',
  '1+',
  'a.',
  'a[1]',
  'a b ',
  'a{',
  '[/',
  '= /\\',
  '/*',
  '@(',
  '@(A) ',
  'a::',
  'A::',
  '"\\q',
  "'\\",
  '\r',
  ' ',
  'if a{}els',
  '$a=@(A)\nA\n',
  'a{b:}',
  '<%',
  '<%-',
  ' <%-%>',
  '<%#',
  '%>',
])('%j repeated 30,000 times is read to an end', (piece) => {
  for (const parse of [parseManifest, parseTemplate]) {
    const { tree, diagnostics } = parse(new Source('f', piece.repeat(30_000)));
    expect(diagnostics.length).toBeLessThan(1000);
    expect(diagnostics.some(({ severity }) => severity === 'error') || !holdsInvalid(tree)).toBe(true);
  }
});
