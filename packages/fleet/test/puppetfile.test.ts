import { DiagnosticError, Source } from '@bunraku/values';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePuppetfile } from '../src/puppetfile/puppetfile.ts';

const context = { branch: 'topic', environment: { TOKEN: 't' } };
const parse = (text: string) => parsePuppetfile(new Source('Puppetfile', text), context);
const git = (url: string, ...refs: string[]) => ({ wanted: { kind: 'git', url, refs } });

test.each([
  ["mod 'a/b', '1.0.0'\nforge 'f'", { folder: 'modules/b', wanted: { slug: 'a-b', version: '1.0.0', forge: 'f' } }],
  ['mod("a-b", :latest)', { wanted: { version: 'latest' } }],
  ["mod 'a-b', type: 'forge', version: '1.0.0-rc.1'", { wanted: { version: '1.0.0-rc.1' } }],
  ["moduledir 'x/'; mod 'b', :git => 'u'#,\n  # :tag => 'v'", { folder: 'x/b', ...git('u', 'master', 'HEAD') }],
  ["mod 'b', git: 'u', branch: :control_branch, default_branch: 'main'", git('u', 'topic', 'main')],
  ["mod 'b', { :git => 'u',\n :branch => 'x', :commit => 'y', }", git('u', 'y')],
  ["mod 'b', type: 'git', source: 'u', version: 'v', install_path: ''", { folder: 'b', ...git('u', 'v') }],
  [`base = "h/#{ENV['TOKEN']}"\nmod 'b', "git": base + '/b', ref: ENV['NONE'] || 'v'`, git('h/t/b', 'v')],
  ["=begin\nmod 'x'\n=end\nmod 'own', :local => true\nmod \\\n 'a-b'\n__END__\nif", { name: 'b' }],
])('%j is read', (text, module) => {
  expect(parse(text)).toMatchObject([module]);
});

test.each([
  ["mod 'a-b'\nif true\nend", 2, "'if' is not supported"],
  ["mod 'a-b' if ENV['X']", 1, "Unexpected 'if'"],
  ["mod 'b',\n  :git => 'u'\n  :tag => 'v'", 3, "Unexpected 'tag'"],
  ["mod 'b', git: 'u',\nmod 'a-c'", 2, "Unexpected 'mod'"],
  ['\nmod "b\',\n git: "u"', 2, 'does not end'],
  ["mod 'a-b', 1.0", 1, 'Unexpected "1"'],
  ["mod 'a-b', '>= 1.0'", 1, 'is not a version'],
  ["mod 'b'", 1, "'owner-name'"],
  ["mod '../b', git: 'u'", 1, 'A module is named'],
  ["mod 'a-b'\nmod 'c/b'", 2, 'already listed on line 1'],
  ["mod 'b', git: 'u', tga: 'v'", 1, 'no option :tga'],
  ["mod 'b', svn: 'u'", 1, 'svn are not supported'],
  ["mod 'b', git: 'u', install_path: 'a/../..'", 1, 'inside the environment'],
  ["moduledir '/etc'", 1, 'inside the environment'],
  [`mod ${'{a: '.repeat(100)}`, 1, 'nested more than'],
  [`a = 'x'${'\na = a + a'.repeat(40)}`, 18, 'longer than'],
])('%j is refused at line %i', (text, line, message) => {
  const diagnostic = { message: expect.stringContaining(message), place: expect.objectContaining({ line }) };
  expect(() => parse(text)).toThrow(expect.objectContaining({ diagnostic: expect.objectContaining(diagnostic) }));
});

const style = fc.record({
  quote: fc.constantFrom("'", '"'),
  key: fc.constantFrom(':K => ', 'K: ', ':K=>', "'K': ", ':K\t=>\n '),
  comma: fc.constantFrom(',', ', ', ',\n  ', ', # why, "not"\r\n\r\n\t'),
  brackets: fc.constantFrom([' ', ''], ['(', ')'], ['(\n', ',\n)']),
  end: fc.constantFrom('\n', '\r\n', ';', ' # mod "x"\n\n'),
});
const printable = fc.string({ unit: fc.constantFrom(...'ab/:@#{}\'"\\ é,'), minLength: 1 });
const written = fc.array(fc.tuple(printable, printable, style), { maxLength: 6 }).map((entries) => ({
  modules: entries.map(([url, ref], index) => ({ name: `m${index}`, ...git(url, ref) })),
  text: entries
    .map(([url, ref, { quote, key, comma, brackets, end }], index) => {
      const quoted = (text: string) => quote + text.replaceAll(quote === '"' ? /["\\#]/g : /['\\]/g, '\\$&') + quote;
      const parts = [quoted(`m${index}`), key.replace('K', 'git') + quoted(url), key.replace('K', 'ref') + quoted(ref)];
      return `mod${brackets[0]}${parts.join(comma)}${brackets[1]}${end}`;
    })
    .join(''),
}));

test('the same modules are read however they are written', () => {
  const property = fc.property(written, ({ text, modules }) => {
    expect(parse(text)).toMatchObject(modules);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a damaged file is read, or refused at a line', () => {
  const property = fc.property(written, fc.nat(), fc.nat(5), printable, ({ text }, at, cut, added) => {
    const offset = at % (text.length + 1);
    try {
      parse(text.slice(0, offset) + added + text.slice(offset + cut));
      return true;
    } catch (error) {
      return error instanceof DiagnosticError && error.diagnostic.place!.line! > 0;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
