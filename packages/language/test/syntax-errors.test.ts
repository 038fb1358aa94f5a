import { renderDiagnostic, Source } from '@bunraku/values';
import { expect, test } from 'vitest';
import { parseManifest, parseTemplate } from '../src/index.ts';

const firstError = (text: string, parse = parseManifest) =>
  parse(new Source('site.pp', text)).diagnostics.find(({ severity }) => severity === 'error');

test('an error has its place, the line under a caret, and a suggestion', () => {
  expect(renderDiagnostic(firstError("file { '/é😀':\n\tensure => file owner => 'root' }"))).toBe(
    [
      "site.pp:2:17: Syntax error at 'owner': expected '}'",
      "  2 | \tensure => file owner => 'root' }",
      '    | \t               ^^^^^',
      '  Is a comma missing before it?',
    ].join('\n'),
  );
});

test.each([
  ["file { '/a'\n  ensure => file }", '2:3', "expected ':'"],
  ["file { '/a': ensure = file }", '1:21', "expected '=>'"],
  ["file { '/a': ensure => file; mode => '1' }", '1:35', "Attributes are separated by ','"],
  ["class a {\n  file { '/a': ensure => file,\n}\n", '3:1', 'opened at site.pp:1:9'],
  ['notify { "a: }\nnotify { "b": }', '1:10', 'noticed at site.pp:2:11'],
  ['notify { ‘a’: }', '1:10', 'straight quotes'],
  ["$a = '😀' 2 ]", '1:12', "Syntax error at ']'"],
  ['if $a = 1 {}', '1:7', "'=='"],
  ['if $a && $b {}', '1:7', "'and'"],
  ['if $a || $b {}', '1:7', "'or'"],
  ['if $a {} else if $b {}', '1:15', "'elsif'"],
  ['if $a {} elif $b { notice(2) }', '1:30', "'elsif'"],
  ['for $i in [1, 2] { notice($i) }', '1:31', '.each'],
  ['[1].each |x| {}', '1:11', "'$x'"],
  ['// a comment\nnotice(1)', '1:1', "begins with '#'"],
  ['inclde web', '1:1', "Did you mean 'include'?"],
  ['port = 1', '1:1', "'$port'"],
  ['<<<<<<< HEAD\nnotice(1)', '1:1', 'merge conflict'],
  ['$a += 1', '1:4', 'no longer supported'],
  ['$a = 089', '1:6', 'octal'],
  ['$a = /(?0)/', '1:6', 'no known option'],
  ['$a = @(END)\ntext\nEDN\n', '2:1', "end tag 'END'"],
  ['$a = @(END:json)\n{\nEND\n', '2:1', "syntax 'json'"],
  ['class Web {}', '1:7', 'lower-case'],
  ["node 'a' inherits 'b' {}", '1:10', 'Node inheritance'],
  ['plan a() {}', '1:1', 'Bolt'],
])('%j is refused at %s', (text, place, words) => {
  const rendered = renderDiagnostic(firstError(text));
  expect(rendered).toContain(`site.pp:${place}: `);
  expect(rendered).toContain(words);
});

test.each([
  ['\n<%- | $a | -%>', 'before any text'],
  ['text <%= $a', "ends before '%>'"],
])('the template %j is refused', (text, words) => {
  expect(renderDiagnostic(firstError(text, parseTemplate))).toContain(words);
});

test('a string is never quoted back in the message', () => {
  expect(firstError("node 'a' 'hunter2' {}").message).toBe("Syntax error at a string: expected '{'");
});

test.each([`$a = '''`, '$a = """', '$a = "${b}""'])('as in Puppet, %s holds a quote, with a warning', (text) => {
  const { tree, diagnostics } = parseManifest(new Source('site.pp', text));
  expect(JSON.stringify(tree)).toContain(JSON.stringify(text.at(-1)));
  expect(diagnostics.map(({ code }) => code)).toEqual(['stray-quote']);
});
