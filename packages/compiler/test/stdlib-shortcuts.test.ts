// Holds each shortcut to stdlib's own Ruby: a copy whose files have one more line takes no shortcut.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { catalogToJson } from '@bunraku/catalog';
import { RubyProcess } from '@bunraku/ruby';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { rubySite } from './support/ruby-site.ts';

const CACHE = process.env.XDG_CACHE_HOME ?? `${os.homedir()}/.cache`;
const RELEASES = {
  8: `${CACHE}/bunraku-conformance/modules/stdlib`,
  9: `${CACHE}/bunraku-debian-13/bunraku-conformance/modules/stdlib`,
};

function stdlibSite(release: string, changed: RegExp, added = 'true\n') {
  const modules = scratch();
  const lib = `${modules}/stdlib/lib`;
  fs.cpSync(`${release}/lib`, lib, { recursive: true });
  for (const file of fs.readdirSync(lib, { recursive: true, encoding: 'utf8' })) {
    if (changed.test(file)) fs.appendFileSync(`${lib}/${file}`, added);
  }
  const site = rubySite({}, { basemodulepath: [modules] });
  return (code: string) => {
    site.logs.length = 0;
    try {
      const { resources, edges } = JSON.parse(catalogToJson(site.compile(code)));
      const unplaced = JSON.stringify(resources, (key, value) => (key === 'file' ? undefined : value));
      return { resources: unplaced, edges, logs: site.logs.map(({ message }) => message) };
    } catch (error) {
      return { error: (error as Error).message };
    }
  };
}

function spyOnRuby() {
  const call = vi.spyOn(RubyProcess.prototype, 'call');
  onTestFinished(() => call.mockRestore());
  return call;
}

const oneOf = (...choices: string[]) => fc.constantFrom(...choices);
const scalar = oneOf(
  'undef',
  "''",
  "'a'",
  "'A'",
  "'present'",
  '1',
  '1.0',
  'true',
  '/a/',
  "'/a/'",
  "Sensitive('a')",
  "Notify['x']",
  'default',
);
const hashOf = (key, value) =>
  fc
    .uniqueArray(fc.tuple(key, value), { maxLength: 2, selector: ([name]) => name })
    .map((entries) => `{ ${entries.map((entry) => entry.join(' => ')).join(', ')} }`);
const listOf = (item) => fc.array(item, { maxLength: 2 }).map((items) => `[${items.join(', ')}]`);
const value = fc.oneof(scalar, listOf(scalar), hashOf(scalar, scalar));
const callOf = (name: string, ...args) =>
  fc.tuple(fc.tuple(...args), fc.option(scalar, { nil: undefined, freq: 2 }), fc.nat(9)).map(([given, extra, odd]) => {
    const all = odd === 0 ? given.slice(0, -1) : odd === 1 && extra ? [...given, extra] : given;
    return `${name}(${all.join(', ')})`;
  });
const shown = (call) => call.map((text) => `notify { 'result': message => [${text}] }`);
const twice = (call) =>
  fc
    .tuple<[string, string, boolean]>(call, call, fc.boolean())
    .map(
      ([first, second, same]) =>
        `define thing($message = undef) {}\nnotify { 'x': }\n${first}\n${same ? first : second}`,
    );

const json = fc.oneof(
  oneOf('undef', 'false', '9007199254740993', '{ a => [-1] }'),
  fc
    .array(oneOf('0', '8', 'a', '1f', '22', '2f', '3c', '5c', '7f', 'e9', '2028', '1f600'), { maxLength: 3 })
    .map((codes) => `"${codes.map((code) => `\\u{${code}}`).join('')}"`),
);
const title = oneOf("'a'", "'b'", "'A'", '80', "''", 'undef', "'a]'");
const CASES = {
  ensure_resource: twice(
    callOf(
      'ensure_resource',
      oneOf("'notify'", "'Notify'", "'thing'", "'thing'", "'class'", "'nothing'", "'@notify'"),
      fc.oneof(title, listOf(title)),
      fc.oneof({ arbitrary: hashOf(oneOf('message', 'name', 'title', "'Message'"), value), weight: 5 }, scalar),
    ),
  ),
  ensure_packages: twice(
    callOf(
      'ensure_packages',
      fc.oneof(title, listOf(title), hashOf(title, oneOf('{}'))),
      hashOf(oneOf('ensure', 'source'), scalar),
    ),
  ),
  fact: shown(
    callOf(
      'fact',
      fc
        .array(oneOf('os', 'family', 'kernel', 'none', '0', '', '"mtu_eth0.100"'), { maxLength: 3 })
        .map((keys) => `'${keys.join('.')}'`),
    ),
  ),
  has_key: shown(callOf('has_key', fc.oneof(hashOf(scalar, scalar), value), scalar)),
  merge: shown(callOf('merge', hashOf(oneOf("'a'", "'b'"), value), fc.oneof(hashOf(scalar, value), scalar))),
  to_json_pretty: shown(callOf('to_json_pretty', fc.oneof(value, hashOf(json, listOf(json)), listOf(json)))),
  validate_legacy: shown(
    callOf(
      'validate_legacy',
      oneOf('Any', 'Any', 'String', 'Array', 'Hash', 'Boolean', "'String'"),
      oneOf("'validate_array'", "'validate_bool'", "'validate_hash'", "'validate_string'"),
      value,
    ),
  ),
};

const COMMON_CASES = `
  ensure_resource('notify', ['a', 80], { message => 'b' })
  ensure_resource('notify', 'a', { message => 'b' })
  notify { 'json': message => to_json_pretty(merge({ a => fact('os.family') }, { b => ['c'] })) }`;

const NOTHING = /^$/;
const functionsRun = (call) => new Set(call.mock.calls.map(([, args]) => path.basename(args[1].file, '.rb')));

describeNeeding(['ruby', 'modules', 'newerModules'], "shortcuts through stdlib's functions", () => {
  describe.each(Object.entries(RELEASES))('stdlib %s', (major, release) => {
    test.each(Object.entries(CASES))('%s gives what its Ruby does', (_, cases) => {
      const [direct, inRuby] = [NOTHING, /\.rb$/].map((changed) => stdlibSite(release, changed));
      fc.assert(
        fc.property(cases, (code: string) => {
          expect(direct(code)).toEqual(inRuby(code));
        }),
        { seed: 4, numRuns: 120 },
      );
    });

    test('the common cases run no Ruby but its warnings, whatever its comments say', () => {
      const call = spyOnRuby();
      expect(stdlibSite(release, /\.rb$/, '# Reworded.\n')(COMMON_CASES).resources).toContain('Debian');
      expect(functionsRun(call)).toEqual(new Set(major === '8' ? [] : ['deprecation']));
    });

    test.each([
      ['defined_with_params', 'ensure_resource'],
      ['merge', 'merge'],
    ])('another version of %s sends %s to Ruby', (changed, name) => {
      const call = spyOnRuby();
      stdlibSite(release, new RegExp(`/${changed}\\.rb$`))(COMMON_CASES);
      expect(functionsRun(call)).toContain(name);
    });
  });
});
