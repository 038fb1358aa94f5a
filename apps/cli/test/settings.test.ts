import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DiagnosticError, summarizeDiagnostic } from '@bunraku/values';
import { PROJECT, run } from '../../../test/support/cli.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { loadSettings } from '../src/settings/load-settings.ts';
import { Settings } from '../src/settings/settings.ts';
import { SETTING_AREAS, SETTING_NAMES } from '../src/settings/tables/index.ts';
import { compilerSettings } from '../src/site/compiler-settings.ts';

const load = (text: string | Buffer, flags = {}, section: Parameters<typeof loadSettings>[1] = 'agent') =>
  loadSettings({ confdir: scratch({ 'puppet.conf': text }), ...flags }, section);

function failure(text: string | Buffer) {
  try {
    load(text);
  } catch (error) {
    return summarizeDiagnostic((error as DiagnosticError).diagnostic);
  }
  return expect.unreachable('the file was accepted');
}

const SAMPLE = `# Written by hand
certname = "web1.example.com"
[agent]
  runinterval = 2h
  tags = a , b
[master]
  masterport = 9000
[main]
  runinterval = 10
  codedir = /srv/côde #1
  basemodulepath = $codedir/a:\${codedir}/b
`;

test("a flag wins over the command's section, and that over [main]", () => {
  expect(load(SAMPLE, { runinterval: '1m' }).settings.get('runinterval')).toBe(60);
  expect(load(SAMPLE).settings.get('runinterval')).toBe(7200);
  expect(load(SAMPLE).settings.get('serverport')).toBe(8140);
  const { settings } = load(SAMPLE, {}, 'server');
  expect([settings.get('runinterval'), settings.get('serverport'), settings.get('ca_port')]).toEqual([10, 9000, 9000]);
});

test.each([
  ['plain', SAMPLE],
  ['with a mark and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['with tabs and no last newline', SAMPLE.replaceAll('  ', '\t').trimEnd()],
])('a file saved %s is read alike', (_, text) => {
  const { settings, warnings } = load(text);
  expect(settings.get('certname')).toBe('web1.example.com');
  expect(settings.get('tags')).toEqual(['a', 'b']);
  expect(settings.get('basemodulepath')).toEqual(['/srv/côde #1/a', '/srv/côde #1/b']);
  expect(warnings).toEqual([]);
});

test('the first of two lines wins, across repeated sections, and [server] wins over [master]', () => {
  expect(load('[agent]\nnoop = true\n[main]\n[agent]\nnoop = false').settings.get('noop')).toBe(true);
  const { settings } = load('[master]\nworkers = 1\n[server]\nworkers = 2\nworkers = 3', {}, 'server');
  expect(settings.get('workers')).toBe(2);
});

test('bunraku.conf hides puppet.conf', () => {
  const confdir = scratch({ 'bunraku.conf': '', 'puppet.conf': 'noop = true' });
  expect(loadSettings({ confdir }, 'agent').settings.get('noop')).toBe(false);
});

test('a key that has no effect gets one warning, and can still be referred to', () => {
  const { settings, warnings } = load(
    'thin_storeconfigs = true\nbase = /srv\nssldir = $base/ssl { owner = service }\n[agent]\nthin_storeconfigs = true\nnopo = true',
  );
  expect(settings.get('ssldir')).toBe('/srv/ssl');
  expect(warnings.map(summarizeDiagnostic)).toEqual([
    expect.stringContaining("'base'"),
    expect.stringContaining("mode given for 'ssldir'"),
    expect.stringMatching(/puppet.conf:5:1: .*'thin_storeconfigs'/),
    expect.stringMatching(/:6:1: .*'nopo'.* Did you mean 'noop'/),
  ]);
});

describe('puppet_version picks the defaults', () => {
  const chosen = (text: string) => {
    const { settings } = load(text);
    const names = ['strict', 'strict_variables', 'include_legacy_facts', 'preprocess_deferred'] as const;
    return [settings.get('puppet_version'), ...names.map((name) => settings.get(name))].join(' ');
  };
  test.each([
    ['', '7.34.0 warning false true true'],
    ['puppet_version = 7.23.0', '7.23.0 warning false true true'],
    ['puppet_version = 8.24.2', '8.24.2 error true false false'],
    ['puppet_version = 8.x', '8.10.0 error true false false'],
    ['puppet_version = 9.0.0-beta2', '9.0.0-beta2 error true false true'],
    ['strict = off\ninclude_legacy_facts = true\n[agent]\npuppet_version = 8', '8.10.0 off true true false'],
  ])('%j', (text, expected) => expect(chosen(text)).toBe(expected));
});

describe("a setting of Puppet's that is not among ours", () => {
  test('is accepted in silence if it has no effect, or has its default', () => {
    const { warnings } = load(`environment_timeout = unlimited
      use_srv_records = False
      ssldir = /ssl
      privatekeydir = $ssldir/private_keys/ { group = service }
      hostcert = $certdir/$certname.pem
      localcacert = /ssl/certs/ca.pem`);
    expect(warnings).toEqual([]);
  });

  test('stops only the commands whose result it would change', () => {
    expect(failure('\nuse_srv_records = true')).toMatch(/:2:1: .*use_srv_records .* but 'false'.*server_list/);
    expect(load('use_srv_records = true', {}, 'server').warnings).toEqual([]);
    expect(load('use_srv_records = true\n[agent]\nuse_srv_records = false').warnings).toEqual([]);
    expect(failure('http_extra_headers = X-Token:hunter2')).not.toContain('hunter2');
  });

  test('gets its hint when it is misspelt', () => {
    expect(load('use_srv_record = true').warnings[0].hint).toContain("'use_srv_records'");
  });
});

describe('a mistake is refused with its place', () => {
  test.each([
    ['\n  noop true', /puppet.conf:2:3: Expected 'name = value'/],
    ['[agnet]', /:1:1: There is no section \[agnet\] Did you mean 'agent'/],
    ['noop = ture', /:1:1: The setting noop must be true or false, not 'ture'/],
    ['runinterval = 1 hour', /must be a duration/],
    ['serverport = 70000', /must be a port number/],
    ['puppet_version = eight', /must be a version/],
    ['puppet_version = $strict', /refer to each other/],
    ['strict = eror', /Did you mean 'error'/],
    ['ssldir = $vardri/ssl', /:1:1: ssldir uses \$vardri.* Did you mean 'vardir'/],
    ['vardir = $statedir/up', /:1:1: .*vardir -> statedir -> vardir/],
    [Buffer.from('certname = caf\xe9', 'latin1'), /puppet.conf:1:15: The file is not UTF-8/],
  ])('%j', (text, expected) => expect(failure(text)).toMatch(expected));

  test('references that double at each step stop at the limit', () => {
    const steps = Array.from({ length: 30 }, (_, step) => `k${step + 1} = $k${step}$k${step}`);
    expect(failure(['k0 = x', ...steps, 'server = $k30'].join('\n'))).toContain('longer than 65536');
  });

  test('so does a very long chain of references', () => {
    const steps = Array.from({ length: 5000 }, (_, step) => `k${step + 1} = $k${step}`);
    expect(failure(['k0 = x', ...steps, 'server = $k5000'].join('\n'))).toContain('more than 32 deep');
  });
});

test('a password reaches neither an error nor a manifest', () => {
  expect(failure('database = postgres://me:a$hunter2@db/x')).not.toContain('hunter2');
  const { visible } = compilerSettings(load('database = postgres://me:hunter2@db/x').settings);
  expect(JSON.stringify(visible)).not.toContain('hunter2');
  expect(visible).toMatchObject({ strict: 'warning', strict_variables: false });
});

test('any mutation of a file is read or refused with a diagnostic', () => {
  const confdir = scratch();
  const piece = fc.oneof(
    fc.constantFrom(...SETTING_NAMES, '__proto__', 'constructor', '[main]', '{mode=1}', ...'\n\n\r\0=$${}[]"\'#:,~ '),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const edits = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(12), fc.array(piece, { maxLength: 4 })), {
    maxLength: 3,
  });
  const outcomes = { read: 0, refused: 0 };
  const survives = fc.property(edits, (changes) => {
    let text = SAMPLE;
    for (const [at, cut, pieces] of changes) text = text.slice(0, at) + pieces.join('') + text.slice(at + cut);
    fs.writeFileSync(path.join(confdir, 'puppet.conf'), text);
    try {
      compilerSettings(loadSettings({ confdir }, 'agent').settings);
      outcomes.read++;
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      expect(error.diagnostic.place?.line).toBeGreaterThan(0);
      outcomes.refused++;
    }
  });
  fc.assert(survives, { seed: 10, numRuns: 2000 });
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(200);
});

test('a user who is not root gets folders at home', () => {
  onTestFinished(() => void (vi.restoreAllMocks(), vi.unstubAllEnvs()));
  vi.spyOn(process, 'getuid').mockReturnValue(1000);
  vi.stubEnv('XDG_CONFIG_HOME', '').stubEnv('XDG_STATE_HOME', '/state');
  expect(new Settings().get('ssldir')).toBe(path.join(os.homedir(), '.config/bunraku/ssl'));
  expect(new Settings().get('vardir')).toBe('/state/bunraku');
});

test('no setting is declared twice', () => {
  expect(Object.values(SETTING_AREAS).flatMap(Object.keys).sort()).toEqual(SETTING_NAMES.toSorted());
});

test('docs/reference/settings.md is what scripts/settings-page.ts prints', async () => {
  const command = [process.execPath, 'scripts/run-typescript.js', 'scripts/settings-page.ts'];
  const { stdout } = await run(command, { cwd: PROJECT });
  expect(fs.readFileSync(path.join(PROJECT, 'docs/reference/settings.md'), 'utf8')).toBe(stdout);
});
