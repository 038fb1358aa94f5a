import { expect, test } from 'vitest';
import { failure } from './support/check.ts';

const ALIASES = `
  type Port = Integer[0, 65535]
  type Mode = Enum['on', 'off']
  type Site = Struct[{ port => Port, Optional[name] => String }]
  type Sites = Optional[Hash[String, Site]]`;

const complaint = (type: string, value: string) =>
  failure(`${ALIASES} class a (${type} $b) {} class { 'a': b => ${value} }`).message.replace(
    "Class[A]: parameter 'b' ",
    '',
  );

test.each([
  ['Optional[Hash[String, Integer]]', "{ a => 'x' }", "entry 'a' expects an Integer value, got String"],
  ['Optional[Optional[Array[String]]]', "['a', 1]", 'index 1 expects a String value, got Integer'],
  ['Optional[NotUndef[Tuple[String]]]', '[1]', 'index 0 expects a String value, got Integer'],
  [
    'Optional[Sites]',
    "{ a => { port => 'x' } }",
    "entry 'a' entry 'port' expects a Port = Integer[0, 65535] value, got String",
  ],
  ['Optional[String]', '1', 'expects a value of type Undef or String, got Integer'],
  ['Variant[Optional[String], Array[String]]', 'true', 'expects a value of type Undef, String, or Array, got Boolean'],
  ['Optional[Enum[a, b]]', '1', "expects an undef value or a match for Enum['a', 'b'], got Integer"],
  ['Variant[Enum[a], Boolean]', 'b', "expects a match for Variant[Enum['a'], Boolean], got 'b'"],
  ['Mode', 'x', "expects a match for Mode = Enum['off', 'on'], got 'x'"],
  ['Integer[1, 5]', 'x', 'expects an Integer value, got String'],
  ['Sensitive[String]', 'x', 'expects a Sensitive[String] value, got String'],
])("%s refuses %s in Puppet's words", (type, value, words) => {
  expect(complaint(type, value)).toBe(words);
});

test.each([
  ['Variant[String, Array[Site]]', '[{}]', "index 0 expects a value for key 'port'"],
  ['Sites', '{ a => { port => 1, nme => a } }', "entry 'a' unrecognized key 'nme' (known keys: 'port', 'name')"],
  ['Sites', '{ 1 => { port => 1 } }', 'key of entry 1 expects a String value, got Integer'],
  ['Optional[Integer[1, 5]]', '7', 'expects a value of type Undef or Integer[1, 5], got 7'],
  ['Enum[a]', "Sensitive('secret')", "expects a match for Enum['a'], got Sensitive[String]"],
])('%s refuses %s more exactly than Puppet', (type, value, words) => {
  expect(complaint(type, value)).toBe(words);
});
