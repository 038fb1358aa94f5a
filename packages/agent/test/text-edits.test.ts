import { Regexp } from '@bunraku/values';
import { describe, expect, test } from 'vitest';
import { assemble, type Layout } from '../src/providers/concat/assemble.ts';
import { parseCrontab, printJob } from '../src/providers/records/crontab-format.ts';
import { IniDocument, type IniStyle } from '../src/providers/text/ini-document.ts';
import { needsLine, withLine, type LineRule } from '../src/providers/text/line-edit.ts';

describe('an INI document', () => {
  const STYLE = { separator: ' = ', sectionPrefix: '[', sectionSuffix: ']', indentChar: ' ', indentWidth: undefined };
  const open = (text: string, style: Partial<IniStyle> = {}) => new IniDocument(text, { ...STYLE, ...style });

  test.each([
    ['an empty file', '', '[s]\nk = v\n'],
    ['a commented example', '[s]\n; k = old\nz = 1\n', '[s]\n; k = old\nk = v\nz = 1\n'],
    ['indented neighbours', '[s]\n    a = 1\n  b = 2\n\n[t]\n', '[s]\n    a = 1\n  b = 2\n  k = v\n\n[t]\n'],
    ['a repeated setting', '[s]\nk=1\n k  =  2\n', '[s]\nk=v\n k  =  v\n'],
    ['no final newline', '[s]\na = 1', '[s]\na = 1\nk = v\n'],
    ['a mark and CRLF', '\ufeff[s]\r\na = 1\r\n', '\ufeff[s]\r\na = 1\r\nk = v\n'],
  ])('takes a setting with %s', (_name, before, after) => {
    expect(open(before).set('s', 'k', 'v').toString()).toBe(after);
  });

  test('reads a value without its carriage return, and with a separator inside it', () => {
    expect(open('[s]\r\nk = a=b\r\n').get('s', 'k')).toBe('a=b');
    expect(open('Use \t a b\n', { separator: ' ' }).get('', 'Use')).toBe('a b');
  });

  test('drops a heading together with its only line', () => {
    expect(open('[s]\nk = 1\n[t]\n').remove('s', 'k').toString()).toBe('[t]\n');
    expect(open('[s]\nk = 1\n; note\n').remove('s', 'k').toString()).toBe('[s]\n; note\n');
  });
});

describe('a line rule', () => {
  const rule = (changes: Partial<LineRule>): LineRule => ({
    path: '/f',
    line: 'x=1',
    match: Regexp.of('^x='),
    after: undefined,
    multiple: false,
    replace: true,
    replaceAll: false,
    appendOnNoMatch: true,
    matchForAbsence: false,
    ...changes,
  });

  test.each<[string, Partial<LineRule>, string]>([
    ['x=1\nx=2\n', {}, 'x=1\nx=2\n'],
    ['x=1\nx=2\n', { replaceAll: true, multiple: true }, 'x=1\nx=1\n'],
    ['x=2\n', { replace: false }, 'x=2\n'],
    ['a\n', { appendOnNoMatch: false }, 'a\n'],
    ['a\na\n', { after: Regexp.of('a') }, 'a\nx=1\na\n'],
    ['a\na', { match: undefined, after: Regexp.of('a'), multiple: true }, 'a\nx=1\na\nx=1\n'],
  ])('on %j with %j', (before, changes, after) => {
    expect(needsLine(before, rule(changes)) ? withLine(before, rule(changes)) : before).toBe(after);
    expect(needsLine(after, rule(changes))).toBe(false);
  });

  test('refuses to choose between matches', () => {
    expect(() => withLine('x=2\nx=3\n', rule({}))).toThrow('More than one line');
    expect(() => withLine('x=2\nx=3\n', rule({ replaceAll: true }))).toThrow('More than one line');
  });
});

describe('concatenation', () => {
  async function join(contents: Record<string, string>, layout: Partial<Layout>) {
    const pieces = Object.entries(contents).map(([order, text]) => ({ name: text, order, content: Buffer.from(text) }));
    return String(
      await assemble(pieces, { order: 'numeric', format: 'plain', ensureNewline: false, force: false, ...layout }),
    );
  }

  test('orders by number or by text', async () => {
    expect(await join({ 10: 'a', 9: 'b', z: 'c' }, {})).toBe('bac');
    expect(await join({ 10: 'a', 9: 'b', z: 'c' }, { order: 'alpha' })).toBe('abc');
  });

  test('merges data, and refuses a conflict unless forced', async () => {
    const contents = { 1: '{"l": [1], "k": 1.0}', 2: '{"l": [1, 2], "k": 2}' };
    await expect(join(contents, { format: 'json' })).rejects.toThrow("Duplicate key 'k'");
    expect(await join(contents, { format: 'json', force: true })).toBe('{"l":[1,2],"k":1.0}');
  });
});

test('a crontab loses no line, whatever is in it', () => {
  const lines = [
    'A=1',
    'not a job',
    '# Puppet Name: orphan',
    'B=2',
    '# Puppet Name: x',
    'C=3',
    '*/5 1,2 * * * run  it',
    '@daily y',
  ];
  const rows = parseCrontab(lines, 'root');
  expect(rows.map((row) => (typeof row === 'string' ? row : printJob(row))).join('\n')).toBe(lines.join('\n'));
});
