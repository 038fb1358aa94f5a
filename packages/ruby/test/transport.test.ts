import { channel } from 'node:diagnostics_channel';
import fs from 'node:fs';
import { Binary, Float, Hash, identityOf, integer, problem, Regexp, type Value } from '@bunraku/values';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { RubyProcess, type Caller } from '../src/index.ts';

const ECHO = { script: '../test/support/echo.rb', neededBy: 'the test' };

function start(options = {}) {
  const ruby = new RubyProcess({ ...ECHO, ...options });
  onTestFinished(() => ruby.close());
  return { ruby, run: (code: string, caller?: Caller, ...args: Value[]) => ruby.call('eval', [code, ...args], caller) };
}

function thrownBy(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error as any;
  }
  throw new Error('Nothing was thrown');
}

/** A process that has ended but has no parent left to collect it still has a folder in /proc. */
const isAlive = (pid: number) =>
  fs.existsSync(`/proc/${pid}`) && !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));

const { value: anyValue } = fc.letrec<{ value: Value }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false),
    fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
    fc.string({ maxLength: 130, size: 'max' }),
    fc.integer({ min: -300, max: 300 }),
    fc.integer(),
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(integer),
    fc.double().map((number) => new Float(number)),
    fc.array(tie('value')),
    fc
      .array(fc.tuple(fc.oneof(fc.string(), fc.integer(), fc.array(fc.nat())), tie('value')))
      .map((entries) => new Hash(entries)),
  ),
}));

test('missing Ruby is one message that names what needs it', () => {
  const error = thrownBy(() => new RubyProcess({ ...ECHO, neededBy: 'app/motd.erb', env: { PATH: scratch() } }));
  expect(error.diagnostic).toMatchObject({ code: 'ruby-missing', message: expect.stringContaining('app/motd.erb') });
});

function withPrograms(programs: Record<string, string>) {
  const PATH = scratch(programs);
  for (const name of Object.keys(programs)) fs.chmodSync(`${PATH}/${name}`, 0o755);
  return PATH;
}

const greeting = (version: string) => `#!/bin/sh\nprintf '\\005\\0\\0\\000${version}' >&4`;

test.each([
  ['broken', '#!/bin/sh\nexit 1', "'ruby' does not start"],
  ['too old', greeting('2.4.9'), "'ruby' is version 2.4.9, which is too old"],
])('a Ruby that is %s is refused as such', (_, ruby, message) => {
  const { run } = start({ env: { PATH: withPrograms({ ruby }) } });
  expect(thrownBy(() => run('1')).diagnostic).toMatchObject({
    code: 'ruby-unusable',
    message: `the test needs Ruby, and ${message}`,
  });
});

test("Puppet's own Ruby is preferred, unless another is named", () => {
  const own = withPrograms({ 'ruby2.1': greeting('2.1.0'), named: greeting('2.2.0') });
  const PATH = withPrograms({ ruby: greeting('2.0.0'), puppet: `#!${own}/ruby2.1\n` });
  const refusal = (env) => thrownBy(() => start({ env }).run('1')).message;
  expect(refusal({ PATH })).toContain('2.1.0');
  expect(refusal({ PATH, BUNRAKU_RUBY: `${own}/named` })).toContain('2.2.0');
});

describeNeeding(['ruby'], 'values', () => {
  test('any data comes back unchanged', () => {
    const { ruby } = start();
    fc.assert(
      fc.property(anyValue, (value) => identityOf(ruby.call('echo', [value])) === identityOf(value)),
      { seed: 4, numRuns: 500 },
    );
  });

  test('Ruby sees the right classes, order and encoding', () => {
    const { run } = start();
    const value = [
      1,
      new Float(1),
      2n ** 62n,
      -(2 ** 30),
      'é',
      new Hash([
        ['2', null],
        [1, true],
      ]),
      Regexp.of('a+'),
    ];
    expect(run('[arguments[1].inspect, arguments[1][4].encoding.name]', {}, value)).toEqual([
      '[1, 1.0, 4611686018427387904, -1073741824, "é", {"2"=>nil, 1=>true}, /a+/]'.replaceAll(
        '=>',
        run('{1=>1}.inspect[2...-2]') as string,
      ),
      'UTF-8',
    ]);
  });

  test('a collection that appears twice is one object, whatever comes before it', () => {
    const shared = ['x'];
    const value = ['a', new Float(2), 2 ** 40, Regexp.of('r'), [], shared, ['x'], shared];
    expect(start().run('v = arguments[1]; [v[5].equal?(v[7]), v[5].equal?(v[6]), v[7]]', {}, value)).toEqual([
      true,
      false,
      ['x'],
    ]);
  });

  test('other encodings become UTF-8, and bytes that are not text stay intact', () => {
    const [latin, tagged, raw] = start().run('["é".encode("ISO-8859-1"), "é".b, "\\xff\\x00"]') as Value[];
    expect([latin, tagged]).toEqual(['é', 'é']);
    expect(raw).toEqual(new Binary(Buffer.from([255, 0])));
  });

  test('objects that Marshal refuses cross as data', () => {
    const code = 'h = Hash.new { 1 }; h[:a] = Class.new(String).new("s"); h[:b] = 1..2; h';
    expect(start().run(code)).toEqual(Hash.of({ a: 's', b: '1..2' }));
  });

  test("a value larger than the pipe's buffer crosses both ways", () => {
    const text = 'ü'.repeat(3_000_000);
    const { ruby } = start();
    expect(ruby.call('echo', [text]) === text).toBe(true);
    expect(ruby.call('echo', ['small'])).toBe('small');
  });

  test('a value that contains itself is refused', () => {
    expect(thrownBy(() => start().run('a = []; a << a')).message).toMatch(/contains itself/);
  });
});

describeNeeding(['ruby'], 'calls', () => {
  test('the two sides call each other to any depth', () => {
    const { run } = start();
    const caller: Caller = {
      answer: (_question, [n]) => (n === 0 ? 0 : run(`1 + Bunraku::Channel.ask('down', ${(n as number) - 1})`, caller)),
    };
    expect(run("Bunraku::Channel.ask('down', 50)", caller)).toBe(50);
  });

  test('notifications arrive in order, before the result', () => {
    const heard: Value[] = [];
    start().run("3.times { |n| Bunraku::Channel.notify('n', n) }", { answer: (_question, [n]) => heard.push(n!) });
    expect(heard).toEqual([0, 1, 2]);
  });

  test.each([
    ['an exception', "\n\nrequire 'json'; JSON.parse('{')", 'JSON::ParserError', 3],
    ['a syntax error', '\n1 +* 2)', 'SyntaxError', 2],
    ['exit', 'exit 3', 'SystemExit', 1],
    ['endless recursion', 'def again() again end; again', 'SystemStackError', 1],
  ])("%s fails that call alone, at the user's line", (_name, code, className, line) => {
    const { run } = start();
    expect(thrownBy(() => run(code))).toMatchObject({
      className,
      diagnostic: { place: { file: '/site/code.rb', line } },
    });
    expect(run('1')).toBe(1);
  });

  test("Ruby may rescue a user's mistake, but not a fault of ours", () => {
    const { run } = start();
    const code = "begin; Bunraku::Channel.ask('x'); rescue => e; e.message; end";
    const throwing = (error: unknown) => ({
      answer: () => {
        throw error;
      },
    });
    const fault = new TypeError('ours');
    expect(run(code, throwing(problem('mistake', 'theirs')))).toBe('theirs');
    expect(thrownBy(() => run(code, throwing(fault)))).toBe(fault);
  });

  test('printing does not disturb the conversation', () => {
    expect(start().run("puts; STDOUT.flush; system('echo'); 7")).toBe(7);
  });

  test('RubyGems loads only for a library outside the standard one', () => {
    const home = scratch({
      'gems/knot-1.0/lib/knot.rb': 'KNOT = "tied"',
      'specifications/knot-1.0.gemspec': 'Gem::Specification.new { |s| s.name = "knot"; s.version = "1.0" }',
    });
    const { run } = start({ env: { ...process.env, GEM_PATH: home } });
    expect(run("require 'set'; $LOADED_FEATURES.grep(/rubygems.rb/).size")).toBe(0);
    expect(run("require 'knot'; KNOT")).toBe('tied');
    expect(thrownBy(() => run("require 'no_such_library'")).className).toBe('LoadError');
  });
});

describeNeeding(['ruby'], 'the end of a child', () => {
  test('a crash is reported', () => {
    const { ruby, run } = start();
    expect(thrownBy(() => run('Process.kill(:KILL, Process.pid)')).diagnostic.code).toBe('ruby-crashed');
    expect(ruby.isRunning).toBe(false);
  });

  test('a script that cannot start is refused, and does not hang', () => {
    expect(thrownBy(() => start({ script: 'absent.rb' }).run('1')).diagnostic.code).toBe('ruby-unusable');
  });

  test.each([
    ['sleeps', 'sleep'],
    ['spins', 'loop {}'],
    ['rescues everything', 'begin; sleep; rescue Exception; retry; end'],
    ['keeps asking', "loop { Bunraku::Channel.ask('again') }"],
  ])('code that %s is ended at the deadline, with what it started', async (_name, code) => {
    const { run } = start();
    const pids = run("[Process.pid, spawn('sleep', '600')]") as number[];
    const error = thrownBy(() => run(code, { deadline: Date.now() + 200, answer: () => null }));
    expect(error.diagnostic.code).toBe('ruby-timeout');
    await vi.waitFor(() => expect(pids.filter(isAlive)).toEqual([]), 30_000);
  });

  test('an idle child outlives the deadline of its last call', async () => {
    const { run } = start();
    const pid = run('Process.pid');
    const deadline = Date.now() + 2000;
    run('1', { deadline });
    await vi.waitFor(() => expect(Date.now()).toBeGreaterThan(deadline + 1200), 30_000);
    expect(run('Process.pid')).toBe(pid);
  });

  test('starting and stopping are published, for whoever may end this thread', () => {
    const events: unknown[] = [];
    for (const name of ['start', 'stop']) {
      const listener = (message: unknown) => events.push([name, message]);
      const published = channel(`bunraku:ruby:${name}`);
      published.subscribe(listener);
      onTestFinished(() => published.unsubscribe(listener));
    }
    const { ruby, run } = start();
    const pid = run('Process.pid');
    ruby.close();
    expect(events).toEqual([
      ['start', { pid }],
      ['stop', { pid }],
    ]);
  });
});
