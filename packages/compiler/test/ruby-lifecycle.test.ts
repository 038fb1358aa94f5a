import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { legacy, modern, rubySite } from './support/ruby-site.ts';

/** Of the lasting process: this template runs in a fork of it. */
const PID = "inline_template('<%= Process.ppid %>')";
const SOON = { timeout: 30_000 };

const versioned = (version: string) => ({
  'modules/kit/lib/puppet_x/kit/version.rb': `module PuppetX::Kit; VERSION = '${version}'; end`,
  ...modern('kit::version', "require 'puppet_x/kit/version'\ndef version() PuppetX::Kit::VERSION end"),
});

function hideRuby() {
  vi.stubEnv('PATH', scratch()).stubEnv('BUNRAKU_RUBY', '');
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('a site that calls no Ruby needs none, even with Ruby in its modules', () => {
  hideRuby();
  const site = rubySite({ ...versioned('1'), 'modules/kit/templates/plain.erb': 'no tags' });
  expect(site.value("template('kit/plain.erb').upcase")).toBe('NO TAGS');
});

test('without Ruby, the message names the file that needs it', () => {
  hideRuby();
  const site = rubySite({ ...versioned('1'), 'modules/kit/templates/motd.erb': '<%= 1 %>' });
  expect(site.failure('kit::version()').message).toMatch(/kit\/version\.rb needs Ruby/);
  expect(site.failure("template('kit/motd.erb')").message).toMatch(/motd\.erb needs Ruby/);
});

describeNeeding(['ruby'], 'environments', () => {
  test("two versions of a module never see each other's Ruby", () => {
    const site = rubySite(versioned('1'));
    site.write(versioned('2'), 'next');
    expect(['production', 'next', 'production'].map((name) => site.value('kit::version()', '', name))).toEqual([
      '1',
      '2',
      '1',
    ]);
  });

  test('one child serves compile after compile, and an edited template', () => {
    const site = rubySite({ 'modules/kit/templates/a.erb': '<%= 1 %>' });
    const [pid] = site.value(`[${PID}, template('kit/a.erb')]`);
    site.write({ 'modules/kit/templates/a.erb': '<%= 22 %>' });
    expect(site.value(`[${PID}, template('kit/a.erb')]`)).toEqual([pid, '22']);
  });

  test.each([
    ['a helper', { 'modules/kit/lib/puppet_x/kit/version.rb': "module PuppetX::Kit; VERSION = 'new'; end" }],
    ['a function', modern('kit::version', "def version() 'new' end")],
  ])('a change to %s is picked up', async (_name, change) => {
    const site = rubySite(versioned('1'));
    expect(site.value('kit::version()')).toBe('1');
    site.write(change);
    await vi.waitFor(() => expect(site.value('kit::version()')).toBe('new'), SOON);
  });

  test('a new function is found', async () => {
    const site = rubySite();
    expect(site.failure('fresh()').message).toMatch(/fresh/);
    site.write(legacy('fresh', '1'));
    await vi.waitFor(() => expect(site.value('fresh()')).toBe(1), SOON);
  });

  test('one child serves any number of environments', () => {
    const site = rubySite();
    const names = Array.from({ length: 12 }, (_, index) => `branch${index}`);
    for (const name of names) site.write(legacy('own', `'${name}'`), name);
    const found = names.map((name) =>
      site.value(
        `[own(), inline_template("<%= scope.function_own([]) %>"), inline_template('<%= Puppet[:environment] %>'), inline_template('<%= scope.environment %>'), ${PID}]`,
        '',
        name,
      ),
    );
    expect(found).toEqual(names.map((name) => [name, name, name, name, found[0].at(-1)]));
  });
});

describeNeeding(['ruby'], 'failures', () => {
  test.each([
    [
      'a template',
      { 'modules/kit/templates/a.erb': 'one\n<% 1 -%>\n<%= nil + 1 %>' },
      "template('kit/a.erb')",
      'a.erb',
      3,
    ],
    ["a template's syntax", { 'modules/kit/templates/a.erb': 'one\n<%= ) %>\n' }, "template('kit/a.erb')", 'a.erb', 2],
    ['a function', modern('bad', "def bad\n  raise Puppet::ParseError, 'no'\nend"), 'bad()', 'bad.rb', 3],
    ["a function's syntax", modern('bad', '\n1 +* 2)'), 'bad()', 'bad.rb', 3],
    ['a legacy function', legacy('bad', "JSON.parse('{')"), 'bad()', 'bad.rb', 2],
    ['a function that it called', legacy('bad', "call_function('fail', ['no'])"), 'bad()', 'bad.rb', 2],
  ])("a fault in %s names its line and the manifest's", (_name, files, call, file, line) => {
    const { place, related = [] } = rubySite(files).failure(`\n\n\n\n$x = ${call}`);
    const places = [place!, ...related.map((entry) => entry.place)].map(
      (at) => `${at.file?.split('/').at(-1)}:${at.line}`,
    );
    expect(places).toEqual(expect.arrayContaining([`${file}:${line}`, 'undefined:5']));
  });

  test("a template's error does not show its variables", () => {
    const { message } = rubySite().failure("$password = 'tiger' inline_template('<%= @password && pasword %>')");
    expect(message).toMatch(/pasword/);
    expect(message).not.toMatch(/tiger/);
  });

  test.each([
    ['Puppet::Indirector::Request', 'Puppet::Indirector'],
    ['Puppet.runtime[:other]', 'Puppet.runtime'],
    ['compiler.add_class(1)', 'Puppet::Parser::Compiler#add_class'],
    ['newscope', 'Puppet::Parser::Scope#newscope'],
    ['Puppet[:no_such_setting]', 'Puppet[:no_such_setting]'],
    ['Facter.value(:uptime)', 'Facter.value(:uptime)'],
  ])('a gap in the shim is named, even under `rescue`: %s', (code, name) => {
    const { message } = rubySite(legacy('gap', `${code} rescue nil`)).failure('gap()');
    expect(message).toContain(name);
    expect(message).toContain('does not provide');
  });

  test.each([
    ['crashes', 'Process.kill(:KILL, Process.pid)', 'ruby-crashed'],
    ['exits', 'exit', 'ruby-error'],
    ['closes its pipe', 'IO.for_fd(4).close', 'ruby-crashed'],
  ])('Ruby that %s fails that compile alone', (_name, code, diagnostic) => {
    const site = rubySite({ ...versioned('1'), ...legacy('bad', code) });
    expect(site.value('kit::version()')).toBe('1');
    expect(site.failure('bad()').code).toBe(diagnostic);
    expect(site.value('kit::version()')).toBe('1');
  });

  test('Ruby that hangs is ended at the time limit', () => {
    const site = rubySite(legacy('hang', 'sleep if args[0]\n1'), { compileTimeoutSeconds: 4 });
    expect(site.failure('hang(true)')).toMatchObject({ code: 'ruby-timeout', place: { line: 2 } });
    expect(site.value('hang(false)')).toBe(1);
  });

  test('Ruby that prints fails nothing', () => {
    expect(rubySite(legacy('noisy', 'puts\nSTDOUT.flush\n1')).value('noisy()')).toBe(1);
  });

  test('a child that died while idle fails no compile', () => {
    const site = rubySite();
    const pid = site.value(PID);
    process.kill(Number(pid), 'SIGKILL');
    expect(site.value(PID)).not.toBe(pid);
  });
});
